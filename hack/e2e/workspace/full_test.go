//go:build full

package workspace

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

const full = true

func TestAModuleInAnS3BucketIsFetchedWithTheRunsOwnCredentials(t *testing.T) {
	on(t, "tofu", harness.Options{}, func(b bed) {
		moto, object := harness.Moto(b.T), "/"+b.Namespace+"/module.zip"
		for _, put := range [][2]string{{"/" + b.Namespace, ""}, {object, zipOf(map[string]string{"main.tf": "variable \"v\" {}\noutput \"v\" { value = var.v }"})}} {
			request, err := http.NewRequest(http.MethodPut, moto.URL+put[0], strings.NewReader(put[1]))
			testbed.Must(b.T, err)
			request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=test/20260101/us-east-1/s3/aws4_request, SignedHeaders=host, Signature=0")
			reply, err := http.DefaultClient.Do(request)
			testbed.Must(b.T, err)
			testbed.Must(b.T, reply.Body.Close())
		}
		// OpenTofu speaks only HTTPS to a bucket.
		target, err := url.Parse(moto.URL)
		testbed.Must(b.T, err)
		secure, authority := httptest.NewTLSServer(httputil.NewSingleHostReverseProxy(target)), filepath.Join(b.T.TempDir(), "ca.pem")
		defer secure.Close()
		testbed.Must(b.T, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw}), 0o600))

		w := b.remote("w", "s3::"+secure.URL+object+"?aws_access_key_id=bucket-key&aws_access_key_secret=bucket-secret", "remotePullPolicy: IfNotPresent", "varmap: {v: bucket}",
			fmt.Sprintf("env: [{name: SSL_CERT_FILE, value: %q}, {name: AWS_EC2_METADATA_DISABLED, value: 'true'}]", authority))
		waitOutput(w, "v", "bucket")
		equal(b.T, "the downloads", len(b.calls(w, "get")), 1)
		if shown := w.JSON("status"); strings.Contains(shown, "bucket-secret") {
			b.T.Errorf("the status shows the key: %s", shown)
		}
	})
}
