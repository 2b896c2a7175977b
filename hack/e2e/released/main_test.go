// Package released tests that what the release c49cb9b left behind goes on working: a repo
// that it generated, and the resources and records of a provider that was built with it.
package released

import (
	"context"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/hack/generated"
	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

// team is the fixtures' namespace, ProviderConfig and cloud account. The names of the records depend on it.
const team = "team"

func TestMain(m *testing.M) { harness.Main(m) }

// recipe builds the released repo on this checkout's runtime.
var recipe = harness.Recipe{Name: "released", Write: func(repo string) error {
	archive, err := txtar.ParseFile("testdata/repo.txtar")
	if err != nil {
		return err
	}
	files, err := txtar.FS(archive)
	if err != nil {
		return err
	}
	if err := os.CopyFS(repo, files); err != nil {
		return err
	}
	return generated.WriteModule(repo)
}}

// install gives a test an empty cloud and cluster, and the provider, which is not running.
func install(t *testing.T) *harness.Sandbox {
	t.Helper()
	server := cloud.Start()
	t.Cleanup(server.Close)
	cluster := harness.NewCluster(t)
	provider := harness.Run(t, recipe, harness.Options{
		Cluster: cluster,
		Flags:   []string{"--plugin=" + testbed.SandboxPlugin(t, 6), "--settling-period=2s"},
		// Records hold a digest of the endpoint, so that is a fixed name, and the cloud is its proxy.
		Env: []string{"HTTP_PROXY=" + server.URL},
	})
	provider.Pod().Kill()
	testbed.Must(t, cluster.Install(provider.CRDs...))
	testbed.Must(t, cluster.Client.Create(context.Background(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: team}}))
	scope := provider.NewScope(t)
	scope.Namespace = team
	return &harness.Sandbox{Scope: scope, Server: server, Cloud: server.Account(team)}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
