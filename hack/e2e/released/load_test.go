package released

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"os"
	"regexp"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

// killedAt is when the captured provider ended.
var killedAt = time.Date(2026, time.December, 29, 3, 41, 45, 0, time.UTC)

// capturedNamespace held its records.
const capturedNamespace = "c49cb9b-acdigvmt"

func loadCloud(s *harness.Sandbox) {
	s.T.Helper()
	text, err := os.ReadFile("testdata/cloud.json")
	testbed.Must(s.T, err)
	var objects []cloud.Object
	testbed.Must(s.T, json.Unmarshal(text, &objects))
	for _, o := range objects {
		s.Cloud.Put(o.Type, o.ID, o.Fields)
	}
}

// loadCluster fills the cluster as if the captured provider had run in it until a minute ago.
func loadCluster(s *harness.Sandbox) {
	s.T.Helper()
	text, err := os.ReadFile("testdata/cluster.yaml")
	testbed.Must(s.T, err)
	l := &loader{
		Sandbox: s,
		renames: []string{capturedNamespace, s.Provider.Namespace},
		shift:   (time.Since(killedAt) - time.Minute).Truncate(time.Second),
	}
	for document := range strings.SplitSeq(string(text), "\n---\n") {
		l.create(document)
	}
}

// loader changes only what cannot be the same twice. The API server assigns new UIDs, and
// with the old ones in annotations and records this would be a restore and not an upgrade.
// Times move, so that the test does not depend on the day that it runs.
type loader struct {
	*harness.Sandbox
	// renames has pairs of old and new text.
	renames []string
	shift   time.Duration
}

func (l *loader) create(document string) {
	l.T.Helper()
	ctx, created := context.Background(), l.parse(document)
	oldUID := string(created.GetUID())
	testbed.Must(l.T, l.Client.Create(ctx, created))
	l.renames = append(l.renames, oldUID, string(created.GetUID()))

	// Only now can the object's mentions of its own UID be put right.
	u := l.parse(document)
	status := u.Object["status"]
	u.SetResourceVersion(created.GetResourceVersion())
	testbed.Must(l.T, l.Client.Update(ctx, u))
	if status != nil {
		u.Object["status"] = status
		testbed.Must(l.T, l.Client.Status().Update(ctx, u))
	}
}

func (l *loader) parse(document string) *unstructured.Unstructured {
	l.T.Helper()
	u := &unstructured.Unstructured{}
	testbed.Must(l.T, yaml.Unmarshal([]byte(l.rewrite(document)), u))
	if data, _ := u.Object["data"].(map[string]any); data[harness.RecordKey] != nil {
		data[harness.RecordKey] = l.rewriteRecord(data[harness.RecordKey].(string))
	}
	return u
}

// rewriteRecord treats a record as text, so that nothing of today's format gets into it.
func (l *loader) rewriteRecord(encoded string) string {
	l.T.Helper()
	r, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	testbed.Must(l.T, err)
	plain, err := io.ReadAll(r)
	testbed.Must(l.T, err)
	var stored bytes.Buffer
	w := gzip.NewWriter(&stored)
	_, err = io.WriteString(w, l.rewrite(string(plain)))
	testbed.Must(l.T, errors.Join(err, w.Close()))
	return base64.StdEncoding.EncodeToString(stored.Bytes())
}

var timestamp = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d`)

func (l *loader) rewrite(text string) string {
	const layout = "2006-01-02T15:04:05"
	return timestamp.ReplaceAllStringFunc(strings.NewReplacer(l.renames...).Replace(text), func(stamp string) string {
		at, err := time.Parse(layout, stamp)
		testbed.Must(l.T, err)
		return at.Add(l.shift).Format(layout)
	})
}
