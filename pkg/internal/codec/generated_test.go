package codec

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/planewright/planewright/generator"
	"github.com/planewright/planewright/hack/generated"
	"github.com/planewright/planewright/internal/crdtest"
	st "github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/kinds"
)

// startEcho compiles all of a repo's types into testdata/echo.go, and runs that.
func startEcho(t *testing.T, repo generated.Repo) func(*testing.T, string) map[string]any {
	t.Helper()
	testbed.Must(t, os.CopyFS(filepath.Join(repo.Dir, "cmd", "echo"), os.DirFS("testdata")))
	cmd := exec.Command(filepath.Join(repo.Dir, "..", "echo"))
	testbed.Must(t, testbed.Build(repo.Dir, "./cmd/echo", cmd.Path))
	in, err := cmd.StdinPipe()
	testbed.Must(t, err)
	out, err := cmd.StdoutPipe()
	testbed.Must(t, err)
	cmd.Stderr = os.Stderr
	testbed.Must(t, cmd.Start())
	t.Cleanup(func() {
		testbed.Must(t, in.Close())
		testbed.Must(t, cmd.Wait())
	})
	answers := bufio.NewReader(out)
	return func(t *testing.T, object string) map[string]any {
		t.Helper()
		_, err := fmt.Fprintln(in, object)
		testbed.Must(t, err)
		answer, err := answers.ReadBytes('\n')
		testbed.Must(t, err)
		return parseObject(t, answer)
	}
}

// TestGeneratedKindsLoseNothing takes seeded values the whole way: from a manifest,
// past the API server's checks and through the compiled types, to Terraform's values.
func TestGeneratedKindsLoseNothing(t *testing.T) {
	repo := generated.Awkward(t, "awkward")
	crds, err := crdtest.ReadDir(generated.CRDDir(repo.Dir))
	testbed.Must(t, err)
	echo := startEcho(t, repo)
	for _, k := range repo.Kinds {
		t.Run(k.TerraformType, func(t *testing.T) {
			def := repo.Definition(t, k)
			for seed, crd := range scopesOf(crds, k) {
				testbed.Must(t, crdtest.Validate(crd))
				// The author's rules make more required there than the schema's values have.
				admits := k.TerraformType != "acme_lb_pool"
				roundTrip(t, def, crd, seed, admits, echo)
				roundTrip(t, def, crd, seed+2, admits, echo)
			}
		})
	}
}

func scopesOf(crds map[string]*extv1.CustomResourceDefinition, k generator.Kind) []*extv1.CustomResourceDefinition {
	name := k.Plural + "." + k.Group
	return []*extv1.CustomResourceDefinition{crds[name], crds[strings.Replace(name, ".planewright.io", ".m.planewright.io", 1)]}
}

func roundTrip(t *testing.T, def *kinds.Definition, crd *extv1.CustomResourceDefinition, seed int, admits bool, echo func(*testing.T, string) map[string]any) {
	t.Helper()
	body, user, metadata := def.Schema.Body, author{secrets: secrets{}}, map[string]any{"name": "a", "namespace": "a"}
	if crd.Spec.Scope == extv1.ClusterScoped {
		user.namespace = "vault"
		delete(metadata, "namespace")
	}
	views := map[string]cty.Value{"forProvider": st.Arguments(body).Example(seed), "initProvider": st.Partial(body).Example(seed + 100)}
	if def.DataSource {
		delete(views, "initProvider")
	}
	spec := map[string]any{}
	for view, v := range views {
		spec[view] = user.write(t, body, def.Fields, v)
	}
	observed := Encoder{View: kinds.AtProvider}.Encode(def.Fields, st.State(body).Example(seed))
	manifest := asJSON(t, map[string]any{
		"apiVersion": crd.Spec.Group + "/" + crd.Spec.Versions[0].Name, "kind": crd.Spec.Names.Kind,
		"metadata": metadata, "spec": spec, "status": map[string]any{"atProvider": observed},
	})
	if err := crdtest.Admit(crd, []byte(manifest)); err != nil && (admits || !strings.Contains(strings.ToLower(err.Error()), "required")) {
		t.Fatalf("%v in %.2000s", err, manifest)
	}

	back := echo(t, manifest)
	member := func(path ...string) map[string]any {
		object := back
		for _, name := range path {
			object, _ = object[name].(map[string]any)
		}
		return object
	}
	for view, want := range views {
		got, err := user.decoder().Decode(body, def.Fields, view, member("spec", view))
		testbed.Must(t, err)
		same(t, got, want)
	}
	if got, want := asJSON(t, member("status", "atProvider")), asJSON(t, observed); got != want && len(observed) > 0 {
		t.Errorf("atProvider is %s, want %s", got, want)
	}
}
