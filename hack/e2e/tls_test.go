package e2e

import (
	"crypto/tls"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

func TestACertificateIsFedByAKeysConnectionSecret(t *testing.T) {
	t.Parallel()
	s := harness.NewReal(t, "tls", harness.Options{Own: true})
	s.Configure(nil)
	all := s.KubectlApply(`
apiVersion: self.tls.m.planewright.io/v1alpha1
kind: SignedCert
metadata: {name: web}
spec:
  forProvider:
    privateKeyPemSecretRef: {name: web-key, key: attribute.private_key_pem}
    subject: [{commonName: web.example.org}]
    dnsNames: [web.example.org]
    validityPeriodHours: 24
    allowedUses: [digital_signature, server_auth]
---
kind: Key
metadata: {name: web}
spec:
  forProvider: {algorithm: ECDSA, ecdsaCurve: P256}
  writeConnectionSecretToRef: {name: web-key}
`)
	all.WaitReady()
	cert := all.Find("SignedCert", "web")
	certPEM, keyPEM := cert.Field("status.atProvider.certPem"), all.Find("Key", "web").Connection()["attribute.private_key_pem"]
	// This fails unless the certificate is for that key.
	pair, err := tls.X509KeyPair([]byte(certPEM), []byte(keyPEM))
	testbed.Must(t, err)
	testbed.Must(t, pair.Leaf.CheckSignature(pair.Leaf.SignatureAlgorithm, pair.Leaf.RawTBSCertificate, pair.Leaf.Signature))
	testbed.Must(t, pair.Leaf.VerifyHostname("web.example.org"))
	requireEqual(t, "the issuer", pair.Leaf.Issuer.CommonName, "web.example.org")

	all.WaitPolls(2)
	writes := len(s.Provider.Writes())
	all.WaitPolls(3)
	if written := s.Provider.Writes()[writes:]; len(written) > 0 {
		t.Fatalf("polls that found no change wrote to the API server: %v", written)
	}

	s.Provider.Restart(t)
	all.WaitPolls(2)
	requireEqual(t, "the certificate after a restart", cert.Field("status.atProvider.certPem"), certPEM)
	s.RequireHidden(strings.Split(keyPEM, "\n")[1])

	all.DeleteAndWait()
	requireEqual(t, "records left", len(s.Records()), 0)
}
