package author

import (
	"encoding/base64"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

const walkthrough = "From a binary to a package"

func startRegistry(t testing.TB) string {
	t.Helper()
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	t.Cleanup(server.Close)
	return strings.TrimPrefix(server.URL, "http://")
}

func pull(t testing.TB, reference, arch string) v1.Image {
	t.Helper()
	tag, err := name.NewTag(reference)
	testbed.Must(t, err)
	image, err := remote.Image(tag, remote.WithPlatform(v1.Platform{OS: "linux", Architecture: arch}))
	testbed.Must(t, err)
	return image
}

func TestFromABinaryToAPackage(t *testing.T) {
	t.Parallel()
	plugin, host := testbed.Plugin(t, "tls"), startRegistry(t)
	term := newTerminal(t, "PLUGIN="+plugin, "BASE="+pushLibraries(t, plugin, host+"/base:v1"), "REGISTRY="+host, "EARLIER="+testbed.EarlierPlugin(t))
	printed := [][]string{
		{"4 kinds in"},
		{"4 kinds in"},
		{"is up to date"},
		{"hand-edited: package/crds/tls.example.org_privatekeys.yaml\n", "out of date in 1 file", "Hand edits were undone"},
		{"Using the prebuilt runtime", "Wrote dist/provider-tls-" + runtime.GOARCH + ".xpkg"},
	}
	steps := blocks(t, walkthrough, "sh")
	if len(steps) != len(printed) {
		t.Fatalf("the manual has %d steps, and this test %d", len(steps), len(printed))
	}
	for i, step := range steps {
		if term.run(step, printed[i]...); i == 0 {
			term.run("test ! -e go.sum && make check", "is up to date")
		}
	}
	term.run("cat package/crds/ca.tls.example.org_certificates.yaml", "certRequestPemRef:", "certRequestPemSelector:")
	term.fail("make package BASE="+pushBase(t, map[string]string{"/etc/passwd": "/etc/passwd"}, host+"/bare:v1"), "the base image lacks /lib", "the ELF interpreter of "+plugin)
	term.run("git init -q && " + testbed.Tool(t, "actionlint") + " .github/workflows/check.yaml")

	file := filepath.Join(term.dir, "dist", "provider-tls-"+runtime.GOARCH+".xpkg")
	image, err := tarball.ImageFromPath(file, nil)
	testbed.Must(t, err)
	manifest := blocks(t, walkthrough, "yaml")[0]
	cluster := harness.SharedCluster(t)
	reconciles := func(t *testing.T, manifest, name string) {
		t.Helper()
		applyAndWait(t, cluster, manifest, "privatekey.tls.m.example.org/"+name)
		encoded := cluster.Kubectl(t, "get", "secret", name+"-key", "-o", `jsonpath={.data.attribute\.private_key_pem}`)
		if key, _ := base64.StdEncoding.DecodeString(encoded); !strings.HasPrefix(string(key), "-----BEGIN PRIVATE KEY-----") {
			t.Errorf("the connection Secret has no key: %q", encoded)
		}
	}
	t.Run("the unpacked package reconciles", func(t *testing.T) {
		p := parse(t, image)
		if !slices.Contains(p.meta.Spec.Capabilities, "safe-start") || len(p.crds) != 4*2+5 {
			t.Errorf("the package has the capabilities %v and %d CRDs", p.meta.Spec.Capabilities, len(p.crds))
		}
		if config, _ := image.ConfigFile(); !slices.Contains(config.Config.Env, "PLUGIN=/usr/local/bin/"+filepath.Base(plugin)) {
			t.Errorf("the plugin has lost its name: %q", config.Config.Env)
		}
		testbed.Must(t, cluster.Install(p.crds...))
		inPod := runAsPod(t, cluster, term.dir, image, p.crds)
		reconciles(t, manifest, "web")
		if plan := inPod(manifest, "plan", "-f", "-", "--namespace=default"); !strings.Contains(plan, "No changes.") {
			t.Errorf("the image plans:\n%s", plan)
		}
	})
	t.Run("make run reconciles", func(t *testing.T) {
		term.makeRun(t, cluster, `PLUGIN="$PLUGIN"`, "privatekeys.tls.m.example.org")
		reconciles(t, strings.ReplaceAll(manifest, "web", "local"), "local")
	})

	if full {
		pushAndUpgrade(term, host, image)
	}
}

func pushAndUpgrade(term *terminal, host string, image v1.Image) {
	t := term.TB
	term.fail(`make package ARGS="--ca-certificates go.mod"`, "must hold certificates in PEM form")
	term.run(`make package PUSH="$REGISTRY/org/provider-tls:v1.0.0"`, "Pushed "+host+"/org/provider-tls:v1.0.0@sha256:")
	pushed := pull(t, host+"/org/provider-tls:v1.0.0", runtime.GOARCH)
	requireBaseLayer(t, pushed)
	first, _ := image.ConfigName()
	if second, _ := pushed.ConfigName(); first != second {
		t.Errorf("two builds of one repo differ: %s and %s", first, second)
	}

	term.fail(`make package BASE=`, "is dynamically linked, so it needs a --base")
	term.fail(`make package PLUGIN="$EARLIER"`, "is not the release that the repo was generated from")
	family(term, host)
	term.fail(`make upgrade PLUGIN="$EARLIER"`, "field removed: v1alpha1 status.atProvider.publicKeyFingerprintSha256 (breaking)", "breaking.")
	term.run("make check PLUGIN=", "is up to date")
	term.run(`cp -R . ../copy && make -C ../copy generate PLUGIN="$PLUGIN" && grep -q publicKeyFingerprintSha256 ../copy/package/crds/tls.example.org_privatekeys.yaml`)
	term.run(`cp config/schema.json ../same.json && make upgrade PLUGIN= SCHEMA=../same.json`, "0 changes, 0 breaking.")
}

func family(term *terminal, host string) {
	term.run("echo 'family: true' >> config/provider.yaml")
	term.fail("make package", "missing: cmd/family/provider_config/zz_main.go")
	own := filepath.Join(term.TempDir(), "ca.pem")
	testbed.Must(term.TB, os.WriteFile(own, harness.SharedCluster(term.TB).Config.CAData, 0o644))
	term.run(`make generate && make package PUSH="$REGISTRY/org/provider-tls:v1.1.0" ARGS="--member provider-family-tls --member provider-tls-ca --ca-certificates ` + own + `"`)
	term.run("cmp " + own + " " + unpack(term.TB, pull(term.TB, host+"/org/provider-tls-ca:v1.1.0", runtime.GOARCH)) + "/etc/ssl/certs/provider-ca-certificates.pem")
	configs := parse(term.TB, pull(term.TB, host+"/org/provider-family-tls:v1.1.0", runtime.GOARCH))
	member := parse(term.TB, pull(term.TB, host+"/org/provider-tls-ca:v1.1.0", runtime.GOARCH))
	for _, p := range []parsed{configs, member} {
		if label := p.meta.Labels["pkg.crossplane.io/provider-family"]; label != "provider-family-tls" {
			term.Errorf("%s is of the family %q", p.meta.Name, label)
		}
	}
	if needs := member.meta.Spec.DependsOn; len(needs) != 1 || *needs[0].Provider != host+"/org/provider-family-tls" || needs[0].Version != ">=v1.1.0" { //nolint:staticcheck // Crossplane 1 knows only this form.
		term.Errorf("the member depends on %+v", needs)
	}
	if len(configs.crds) != 5 || len(member.crds) != 2 || member.crds[0].Name != "certificates.ca.tls.example.org" {
		term.Errorf("the family's first package has %d CRDs, and the member %d", len(configs.crds), len(member.crds))
	}
	linked := term.run("go list -deps ./cmd/family/ca | grep /apis/.*alpha | grep example.org", "apis/namespaced/ca/v1alpha1")
	if strings.Count(linked, "\n") != strings.Count(linked, "/ca/") {
		term.Errorf("the member links the types of other groups:\n%s", linked)
	}
}
