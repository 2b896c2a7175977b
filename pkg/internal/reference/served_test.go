package reference

import (
	"context"
	"errors"
	"io"
	"net/http"
	"path"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest/fake"
)

// serving has discovery with the kind Net at v2 of example.org, and a group whose discovery is down.
func serving() Targets {
	pages := map[string]string{
		"example.org": `{"versions": [{"groupVersion": "example.org/v1"}, {"groupVersion": "example.org/v2"}]}`,
		"v1":          `{"resources": []}`,
		"v2":          `{"resources": [{"kind": "Net"}]}`,
	}
	return Targets{Discovery: &fake.RESTClient{
		NegotiatedSerializer: scheme.Codecs.WithoutConversion(),
		Client: fake.CreateHTTPClient(func(r *http.Request) (*http.Response, error) {
			name, code := path.Base(r.URL.Path), http.StatusOK
			if name == "down.org" {
				code = http.StatusServiceUnavailable
			} else if pages[name] == "" {
				code = http.StatusNotFound
			}
			return &http.Response{StatusCode: code, Header: http.Header{"Content-Type": {"application/json"}}, Body: io.NopCloser(strings.NewReader(pages[name]))}, nil
		}),
	}}
}

func TestOnlyDiscoverySaysThatAKindIsNotInstalled(t *testing.T) {
	refused := errors.New("forbidden")
	fails := func(context.Context) error { return refused }
	slow := func(ctx context.Context) error {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Minute):
			return nil
		}
	}
	for reason, c := range map[string]struct {
		kind string
		call func(context.Context) error
		want error
	}{
		"its group is absent":          {"Net.other.org", fails, errNotInstalled},
		"its group has other kinds":    {"Disk.example.org", fails, errNotInstalled},
		"some version has it":          {"Net.example.org", fails, refused},
		"discovery is down":            {"Net.down.org", fails, refused},
		"its cache will never fill":    {"Disk.example.org", slow, errNotInstalled},
		"its cache is slow in filling": {"Net.example.org", slow, nil},
	} {
		synctest.Test(t, func(t *testing.T) {
			if err := serving().read(t.Context(), schema.ParseGroupKind(c.kind), c.call); !errors.Is(err, c.want) {
				t.Errorf("%s: got %v, want %v", reason, err, c.want)
			}
		})
	}
}
