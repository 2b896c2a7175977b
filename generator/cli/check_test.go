package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planewright/planewright/hack/generated"
	"github.com/planewright/planewright/hack/testbed"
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
	put(t, "kind: Configuration\n", out, "package/crossplane.yaml")
	expect(t, pack(), failed, "must be a Provider of meta.pkg.crossplane.io")
}
