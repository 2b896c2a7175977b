//go:build full

package workspace

import (
	"net/http"
	"path"
	"strings"
	"testing"

	"github.com/planewright/planewright/hack/testbed"
	"github.com/planewright/planewright/hack/testbed/harness"
)

const full = true

func TestAModuleInAnS3BucketIsFetchedWithTheRunsOwnCredentials(t *testing.T) {
	on(t, "tofu", harness.Options{}, func(b bed) {
		moto := harness.Moto(b.T)
		object := moto.URL + "/" + b.Namespace + "/module.zip"
		for _, put := range [][2]string{{path.Join("/", b.Namespace), ""}, {strings.TrimPrefix(object, moto.URL), zipOf(map[string]string{"main.tf": output("v", "bucket")})}} {
			request, err := http.NewRequest(http.MethodPut, moto.URL+put[0], strings.NewReader(put[1]))
			testbed.Must(b.T, err)
			request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=test/20260101/us-east-1/s3/aws4_request, SignedHeaders=host, Signature=0")
			reply, err := http.DefaultClient.Do(request)
			testbed.Must(b.T, err)
			testbed.Must(b.T, reply.Body.Close())
		}
		w := b.remote("w", "s3::"+object+"?aws_access_key_id=test&aws_access_key_secret=bucket-secret", "remotePullPolicy: IfNotPresent")
		waitOutput(w, "v", "bucket")
		equal(b.T, "the downloads", len(b.calls(w, "get")), 1)
		if shown := w.JSON("status"); strings.Contains(shown, "bucket-secret") {
			b.T.Errorf("the status shows the key: %s", shown)
		}
	})
}
