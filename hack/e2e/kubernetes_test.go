//go:build full

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

const widgetCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.late.example.org}
spec:
  group: late.example.org
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {colour: {type: string}}}}}}`

// The kubernetes provider reads a cluster's kinds once in its life.
func TestAManifestThatComesBeforeItsCRDIsCreatedWithoutARestart(t *testing.T) {
	t.Parallel()
	s := harness.NewReal(t, "kubernetes", harness.Options{}, "--include", "^kubernetes_manifest$")
	cluster := s.Provider.Cluster
	s.Configure(map[string]any{"config_path": cluster.Kubeconfig()})
	widget := s.Apply(`{kind: Manifest, metadata: {name: widget}, spec: {forProvider: {manifest:
		{apiVersion: late.example.org/v1, kind: Widget, metadata: {namespace: $NS, name: w}, spec: {colour: red}}}}}`)
	widget.WaitCondition("Synced", "False", "no matches for kind")

	file := filepath.Join(t.TempDir(), "crd.yaml")
	testbed.Must(t, os.WriteFile(file, []byte(widgetCRD), 0o600))
	cluster.Kubectl(t, "apply", "-f", file)
	widget.WaitReady()
	requireEqual(t, "the colour", cluster.Kubectl(t, "get", "widget", "w", "-n", s.Namespace, "-o", "jsonpath={.spec.colour}"), "red")
	harness.Objects{widget}.DeleteAndWait()
}
