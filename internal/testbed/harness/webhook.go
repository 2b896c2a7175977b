package harness

import (
	"net"
	"slices"
	"testing"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/client-go/util/cert"

	"github.com/planewright/planewright/internal/testbed"
)

// Webhook is where a provider serves its conversions.
type Webhook struct {
	host, port, certsDir string
	certificate          []byte
}

// NewWebhook chooses an address, and makes its certificate.
func NewWebhook(t testing.TB) *Webhook {
	t.Helper()
	w := &Webhook{certsDir: t.TempDir()}
	address, err := testbed.FreeAddress()
	testbed.Must(t, err)
	w.host, w.port, err = net.SplitHostPort(address)
	testbed.Must(t, err)
	certificate, key, err := cert.GenerateSelfSignedCertKey(w.host, nil, nil)
	testbed.Must(t, err)
	testbed.Must(t, WriteFiles(w.certsDir, map[string]string{"tls.crt": string(certificate), "tls.key": string(key)}))
	w.certificate = certificate
	return w
}

// Wire returns the CRDs as Crossplane installs them: those with several versions point at the provider. w may be nil.
func (w *Webhook) Wire(crds []*extv1.CustomResourceDefinition) []*extv1.CustomResourceDefinition {
	crds = slices.Clone(crds)
	for i, crd := range crds {
		if w == nil || crd.Spec.Conversion == nil {
			continue
		}
		url := "https://" + net.JoinHostPort(w.host, w.port) + *crd.Spec.Conversion.Webhook.ClientConfig.Service.Path
		crds[i] = crd.DeepCopy()
		crds[i].Spec.Conversion.Webhook.ClientConfig = &extv1.WebhookClientConfig{URL: &url, CABundle: w.certificate}
	}
	return crds
}

// serve tells a provider of the webhook.
func (w *Webhook) serve(o *Options) {
	if w != nil {
		o.Flags = append(slices.Clip(o.Flags), "--webhook-host="+w.host, "--webhook-port="+w.port)
		o.Env = append(slices.Clip(o.Env), "TLS_SERVER_CERTS_DIR="+w.certsDir)
	}
}
