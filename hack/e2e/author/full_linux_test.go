//go:build full

package author

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/planewright/planewright/internal/crdtest"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

const full = true

var buildLinter = sync.OnceValue(func() error { return testbed.Build("testdata/lint", ".", testbed.Work("lint", "lint")) })

func lint(t testing.TB, file string) {
	t.Helper()
	testbed.Must(t, buildLinter())
	if printed, err := exec.Command(testbed.Work("lint", "lint"), file).CombinedOutput(); err != nil {
		t.Errorf("Crossplane's linter: %v\n%s", err, printed)
	}
}

func TestTheGeneratorCompilesForMacOSAndWindows(t *testing.T) {
	newTerminal(t).run(`GOOS=darwin GOARCH=arm64 go build -C "$PLANEWRIGHT" -o "$PWD/mac" ./cmd/generator
GOOS=windows GOARCH=amd64 go build -C "$PLANEWRIGHT" -o "$PWD/windows.exe" ./cmd/generator
go version -m mac windows.exe`, "GOOS=darwin", "GOOS=windows")
}

func TestInstalledFromAGitURL(t *testing.T) {
	version, files := release(t, "v0.2.0")
	source := t.TempDir()
	for _, file := range files {
		content, err := os.ReadFile(filepath.Join(testbed.Root(), file.Path()))
		testbed.Must(t, err)
		testbed.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(source, file.Path())), 0o755))
		testbed.Must(t, os.WriteFile(filepath.Join(source, file.Path()), content, 0o644))
	}
	term := newTerminal(t, "SOURCE="+source, "GOPRIVATE="+modulePath, "GIT_ALLOW_PROTOCOL=file",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+source+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+modulePath)
	term.run(`(cd "$SOURCE" && git init -q && git add -A && git -c user.name=test -c user.email=test@example.org commit -qm release && git tag ` + version + ")")
	installAndUse(term, version)
}

// keystone is as much of OpenStack's identity service as a role needs.
type keystone struct {
	sync.Mutex
	roles map[string]map[string]any
}

func (k *keystone) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	k.Lock()
	defer k.Unlock()
	w.Header().Set("Content-Type", "application/json")
	var body map[string]map[string]any
	_ = json.NewDecoder(r.Body).Decode(&body)
	switch id := strings.TrimPrefix(r.URL.Path, "/v3/roles/"); {
	case r.URL.Path == "/v3/auth/tokens":
		w.Header().Set("X-Subject-Token", "token")
		w.WriteHeader(http.StatusCreated)
		fmt.Fprintf(w, `{"token":{"expires_at":"2099-01-01T00:00:00Z","catalog":[{"type":"identity","endpoints":[{"interface":"public","region":"one","url":"http://%s/v3"}]}]}}`, r.Host)
	case r.Method == http.MethodPost && r.URL.Path == "/v3/roles":
		id = fmt.Sprint("role-", len(k.roles))
		body["role"]["id"], k.roles[id] = id, body["role"]
		w.WriteHeader(http.StatusCreated)
		_ = json.NewEncoder(w).Encode(body)
	case k.roles[id] == nil:
		w.WriteHeader(http.StatusNotFound)
	case r.Method == http.MethodDelete:
		delete(k.roles, id)
		w.WriteHeader(http.StatusNoContent)
	default:
		_ = json.NewEncoder(w).Encode(map[string]any{"role": k.roles[id]})
	}
}

func (k *keystone) names() (names string) {
	k.Lock()
	defer k.Unlock()
	for _, role := range k.roles {
		names += fmt.Sprint(role["name"], ";")
	}
	return names
}

func TestOpenStackLinkedIn(t *testing.T) {
	term := newTerminal(t)
	term.run(`go build -C "$PLANEWRIGHT" -o "$PWD/planewright" ./cmd/generator`)
	term.run(blocks(t, "Linking the provider in", "sh")[0], "kinds in")
	term.run(`make generate DOCS="$(go list -m -f '{{.Dir}}' github.com/terraform-provider-openstack/terraform-provider-openstack/v3)/docs"`)
	term.run("make upgrade MODULE=github.com/terraform-provider-openstack/terraform-provider-openstack/v3@v3.4.0 && make check", "0 changes", "is up to date")
	term.run("cat examples/namespaced/networking/v1alpha1/subnetv2.yaml", "networkIdRef:", `cidr: "192.168.199.0/24"`)
	testbed.Must(t, crdtest.AdmitExamples(term.dir))

	stub := &keystone{roles: map[string]map[string]any{}}
	server := httptest.NewServer(stub)
	defer server.Close()
	// With no plugin to bring, the package is for both architectures and needs no base.
	host := startRegistry(t)
	term.run("make package PUSH=" + host + "/provider-openstack:v1.0.0")
	for arch, machine := range map[string]string{"amd64": "GOARCH=amd64", "arm64": "GOARCH=arm64"} {
		image := pull(t, host+"/provider-openstack:v1.0.0", arch)
		requireBaseLayer(t, image)
		term.run("go version -m "+filepath.Join(unpack(t, image), "usr/local/bin/provider"), machine)
	}

	cluster := harness.NewCluster(t)
	image := pull(t, host+"/provider-openstack:v1.0.0", runtime.GOARCH)
	crds := slices.DeleteFunc(parse(t, image).crds, func(crd *extv1.CustomResourceDefinition) bool {
		return crd.Spec.Names.Kind != "RoleV3" && !strings.Contains(crd.Spec.Names.Kind, "ProviderConfig")
	})
	testbed.Must(t, cluster.Install(crds...))
	runAsPod(t, cluster, term.dir, image, crds)
	const role = "rolev3.identity.openstack.m.planewright.io/auditor"
	applyAndWait(t, cluster, `
{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {auth_url: "`+server.URL+`/v3", region: one, user_id: me, password: stub-password}}
---
apiVersion: openstack.m.planewright.io/v1beta1
kind: ClusterProviderConfig
metadata: {name: default}
spec: {credentials: {source: Secret, secretRef: {namespace: default, name: login}}}
---
{apiVersion: identity.openstack.m.planewright.io/v1alpha1, kind: RoleV3, metadata: {name: auditor}, spec: {forProvider: {name: auditor}}}`, role)
	created := stub.names()
	cluster.Kubectl(t, "delete", "--timeout=2m", role)
	if left := stub.names(); created != "auditor;" || left != "" {
		t.Errorf("the roles were %q, and %q are left", created, left)
	}
}
