package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planewright/planewright/hack/generated"
	"github.com/planewright/planewright/internal/testbed"
)

func put(t *testing.T, text string, elem ...string) {
	t.Helper()
	file := filepath.Join(elem...)
	testbed.Must(t, os.MkdirAll(filepath.Dir(file), 0o755))
	testbed.Must(t, os.WriteFile(file, []byte(text), 0o644))
}

// backquoted lets a raw string have ´ for each backquote.
func backquoted(text string) string { return strings.ReplaceAll(text, "´", "`") }

func TestCheckTellsStaleFromMissingFromEdited(t *testing.T) {
	out := t.TempDir()
	expect(t, []string{"--out", out, "--schema", sample("secrets")}, succeeded)
	const edited, missing, windows = "apis/cluster/db/v1alpha1/zz_methods.go", "internal/kinds/zz_table.go", "internal/base/zz_settings.json"
	put(t, read(t, out, edited)+"// mine\n", out, edited)
	put(t, strings.ReplaceAll(read(t, out, windows), "\n", "\r\n"), out, windows)
	testbed.Must(t, os.Remove(filepath.Join(out, missing)))
	testbed.Must(t, os.Remove(filepath.Join(out, "Dockerfile")))
	put(t, read(t, out, "config/provider.yaml")+"resources: {acme_db_user: {stateOnly: true}}\n", out, "config/provider.yaml")

	found := []string{"hand-edited: " + edited + "\n", "missing: " + missing + "\n", "stale: internal/kinds/db/zz_user.json\n", "stale: docs/reference/db/user.md\n", "out of date in 4 files"}
	expect(t, []string{"--out", out, "--check"}, failed, found...)
	expect(t, []string{"--out", out}, succeeded, "Hand edits were undone in:\n  "+edited+"\n", "4 files written")
	expect(t, []string{"--out", out, "--check"}, succeeded)
}

func TestHandWrittenKindsComeAndGo(t *testing.T) {
	out := t.TempDir()
	testbed.Must(t, generated.WriteModule(out))
	expect(t, []string{"--out", out, "--schema", sample("secrets")}, succeeded)
	const source, deepCopy, crd = "apis/notes/v1/note.go", "apis/notes/v1/zz_generated.deepcopy.go", "package/crds/notes.example.org_notes.yaml"
	note := func(fieldType string) {
		put(t, backquoted(`// +groupName=notes.example.org
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// +kubebuilder:object:root=true
type Note struct {
	metav1.TypeMeta   ´json:",inline"´
	metav1.ObjectMeta ´json:"metadata,omitempty"´
	Text `+fieldType+` ´json:"text"´
}
`), out, source)
	}
	check := []string{"--out", out, "--check"}
	note("string")
	expect(t, check, failed, "missing: "+deepCopy, "missing: "+crd)
	expect(t, check[:2], succeeded, "2 files written")
	expect(t, check, succeeded)
	testbed.Must(t, testbed.Go(out, "build", "./apis/notes/..."))

	note("[]string")
	expect(t, check, failed, "stale: "+deepCopy, "stale: "+crd)
	note("chan int")
	expect(t, check[:2], failed, "controller-gen failed on the hand-written kinds in ./apis/notes/v1")
	testbed.Must(t, os.Remove(filepath.Join(out, source)))
	expect(t, check[:2], succeeded, "0 files written, 2 removed")
}

func TestInitAndPackageRefuseWrongInput(t *testing.T) {
	out := t.TempDir()
	expect(t, []string{"init", "Not Good", "--out", out}, failed, "lower-case")
	expect(t, []string{"package", "--repo", out}, failed, "is no provider repo")
	expect(t, []string{"init", "acme", "--out", out}, succeeded, "internal/upstream")
	expect(t, []string{"init", "other", "--out", out}, failed, "is a provider repo already")
	expect(t, []string{"--out", out, "--schema", sample("secrets")}, succeeded)
	if !strings.Contains(read(t, out, "cmd/provider/main.go"), "example.com/provider-acme/internal/kinds") {
		t.Error("the first run did not complete the scaffold")
	}
	expect(t, []string{"init", "acme", "--out", out}, failed, "is a provider repo already")

	pack := func(more ...string) []string { return append([]string{"package", "--repo", out}, more...) }
	expect(t, pack("--push"), wrongUsage, "--push needs --tag")
	expect(t, pack(), failed, "--plugin must name its Linux binary")
	expect(t, pack("--plugin", fileWith(t, "PK a zip archive, as it was downloaded")), failed, "is no Linux program")
	expect(t, pack("--member", "provider-acme-db"), failed, "--member provider-acme-db is none of provider-acme")
	put(t, read(t, out, "config/provider.yaml")+"family: true\n", out, "config/provider.yaml")
	expect(t, []string{"--out", out}, succeeded)
	expect(t, pack(), failed, "--tag must give a registry and a version")
	expect(t, pack("--tag", "provider-acme:v1.0.0"), failed, "--tag must give a registry and a version")
	put(t, "resources: []\n", out, "package/crds/kustomization.yaml")
	expect(t, pack(), failed, "kustomization.yaml is no CustomResourceDefinition")
	put(t, read(t, out, "package/crossplane.yaml")+"  crossplane: {version: banana}\n", out, "package/crossplane.yaml")
	expect(t, pack(), failed, "banana")
	put(t, "kind: Configuration\n", out, "package/crossplane.yaml")
	expect(t, pack(), failed, "must be a Provider of meta.pkg.crossplane.io")
}

func TestARepoKeepsToItsProvider(t *testing.T) {
	out := t.TempDir()
	expect(t, []string{"--out", out, "--schema", sample("secrets"), "--root-group", "acme.k8s.io"}, failed, "is reserved by Kubernetes")
	expect(t, []string{"--out", out, "--schema", sample("secrets")}, succeeded)
	expect(t, []string{"--out", out, "--schema", schemaOf(t, map[string]string{"other_thing": "{}"})}, failed, "is another provider's")

	// As a first run leaves it that is killed while it moves its files.
	for _, lost := range []string{"internal", "package", "go.mod"} {
		testbed.Must(t, os.RemoveAll(filepath.Join(out, lost)))
	}
	expect(t, []string{"--out", out, "--check"}, failed, "missing: internal/setup/setup.go", "missing: package/crossplane.yaml", "missing: go.mod")

	put(t, strings.Replace(read(t, out, "config/schema.json"), "issued_token", "issued", 1), out, "config/schema.json")
	expect(t, []string{"--out", out, "--check"}, failed, "hand-edited: config/schema.json")
	expect(t, []string{"--out", out, "--schema", sample("secrets")}, succeeded, "Hand edits were undone")
}
