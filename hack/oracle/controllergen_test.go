package oracle_test

import (
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/hack/generated"
	"github.com/planewright/planewright/hack/oracle"
	"github.com/planewright/planewright/internal/crdtest"
	"github.com/planewright/planewright/internal/testbed"
)

func readCRDs(t *testing.T, dir string) map[string]*extv1.CustomResourceDefinition {
	t.Helper()
	crds, err := crdtest.ReadDir(dir)
	testbed.Must(t, err)
	return crds
}

func TestControllerGenMakesOurCRDsOfAwkwardTypes(t *testing.T) {
	compareWithControllerGen(t, generated.Awkward(t, "oracle-awkward"))
}

func TestControllerGenMakesOurCRDsOfRealTypes(t *testing.T) {
	compareWithControllerGen(t, generated.New(t, "oracle-google", testbed.Schema(t, "google"), &config.Provider{Include: realTypes["google"]}))
}

func compareWithControllerGen(t *testing.T, repo generated.Repo) {
	t.Helper()
	dir := t.TempDir()
	testbed.Must(t, oracle.WriteCRDs(repo.Dir, dir))
	ours, theirs := readCRDs(t, generated.CRDDir(repo.Dir)), readCRDs(t, dir)
	if diff := cmp.Diff(slices.Sorted(maps.Keys(theirs)), slices.Sorted(maps.Keys(ours))); diff != "" || len(ours) < 2*len(repo.Kinds) {
		t.Fatalf("%d CRDs of %d kinds; -controller-gen +ours:\n%s", len(ours), len(repo.Kinds), diff)
	}
	for name, want := range theirs {
		if delete(want.Annotations, "controller-gen.kubebuilder.io/version"); len(want.Annotations) == 0 {
			want.Annotations = nil
		}
		if !reflect.DeepEqual(want, ours[name]) {
			t.Errorf("%s: -controller-gen +ours:\n%.3000s", name, cmp.Diff(asYAML(t, want), asYAML(t, ours[name])))
		}
	}
}

func asYAML(t *testing.T, crd *extv1.CustomResourceDefinition) string {
	t.Helper()
	text, err := yaml.Marshal(crd)
	testbed.Must(t, err)
	return string(text)
}
