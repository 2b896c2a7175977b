//go:build full

package author

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
	"github.com/planewright/planewright/internal/testbed/origin"
)

const fromAnAddress = "From an address to a package"

// mirrorUser is a terminal whose providers all come from a mirror that has two releases of tls.
func mirrorUser(t *testing.T, env ...string) *terminal {
	t.Helper()
	return userOfMirror(t, []*origin.Release{origin.PackBinary(t, testbed.Plugin(t, "tls")), origin.PackBinary(t, testbed.EarlierPlugin(t))}, env...)
}

func userOfMirror(t testing.TB, releases []*origin.Release, env ...string) *terminal {
	t.Helper()
	server, config := origin.Start(t), filepath.Join(t.TempDir(), "tofurc")
	server.Publish(releases...)
	testbed.Must(t, os.WriteFile(config, []byte(server.MirrorConfig()), 0o644))
	// The go command must still trust its module proxy.
	roots := filepath.Dir(server.Certificate) + ":" + os.Getenv("SSL_CERT_DIR") + ":/etc/ssl/certs"
	return newTerminal(t, append(env, "SSL_CERT_DIR="+roots, "TF_CLI_CONFIG_FILE="+config, "PLANEWRIGHT_CACHE="+t.TempDir())...)
}

func TestFromAnAddressToAPackage(t *testing.T) {
	plugin, host, bin := testbed.Plugin(t, "tls"), startRegistry(t), t.TempDir()
	testbed.Must(t, testbed.Build(testbed.Root(), "./cmd/generator", filepath.Join(bin, "planewright")))
	term := mirrorUser(t, "BASE="+pushLibraries(t, plugin, host+"/base:v1"), "PATH="+bin+":"+os.Getenv("PATH"))
	steps := blocks(t, fromAnAddress, "sh")
	term.run(steps[0], "Downloading registry.opentofu.org/hashicorp/tls 4.3.0", "4 kinds in")
	term.run(`rm -r "$PLANEWRIGHT_CACHE"`+"\n"+steps[1], "Downloading", "provider-tls-"+runtime.GOARCH+".xpkg")
	term.run(`cd provider-tls && make check && make package PUSH=` + host + `/provider-tls:v1.0.0`)
	term.run("cmp " + plugin + " " + filepath.Join(unpack(t, pull(t, host+"/provider-tls:v1.0.0", runtime.GOARCH)), "usr/local/bin", filepath.Base(plugin)))

	t.Run("make run fetches the binary", func(t *testing.T) {
		term.run(`rm -r "$PLANEWRIGHT_CACHE"`)
		cluster := harness.NewCluster(t)
		term.makeRun(t, cluster, "", "privatekeys.tls.m.planewright.io")
		applyAndWait(t, cluster, strings.ReplaceAll(blocks(t, walkthrough, "yaml")[0], "example.org", "planewright.io"), "privatekey.tls.m.planewright.io/web")
	})

	term.run(`cp -R . ../own && sed -i 's/c.Hooks = .*/c.Exclude = []string{"tls_cert_request"}/' ../own/config/config.go`)
	term.fail(`planewright package --repo ../own --base "$BASE"`, "Building the repo's own generator", "out of date")
	term.run(`make -C ../own generate && planewright package --repo ../own --base "$BASE"`, "Compiling the repo, since it has Go of its own, in config/config.go", "Wrote ../own/dist/")

	term.fail(`make upgrade VERSION="~> 3.0"`, "Locked registry.opentofu.org/hashicorp/tls 3.1.0", "publicKeyFingerprintSha256 (breaking)")
	term.fail("make generate PLUGIN="+plugin, "is locked to")
	term.run("make check", "is up to date")
}

// pathWithoutGo has the programs that a repo's Makefile and workflow use, and no other.
func pathWithoutGo(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	for _, name := range strings.Fields("sh bash make git rm mkdir cp true sed grep curl sha256sum tar gzip cat cmp") {
		program, err := exec.LookPath(name)
		testbed.Must(t, err)
		testbed.Must(t, os.Symlink(program, filepath.Join(dir, name)))
	}
	return dir
}

// publishRelease serves an archive that is stamped and named as `make release` does it.
func publishRelease(t testing.TB, version string) (url, bin string) {
	t.Helper()
	recipe, err := os.ReadFile(filepath.Join(testbed.Root(), ".goreleaser.yaml"))
	testbed.Must(t, err)
	stamp := regexp.MustCompile(`-X \S+=`).FindString(string(recipe)) + version
	term := newTerminal(t, "STAMP="+stamp, "ARCHIVE=planewright_"+version[1:]+"_linux_amd64.tar.gz", "RUNTIME=runtimes/provider-linux-"+runtime.GOARCH)
	server := httptest.NewServer(http.StripPrefix("/"+version, http.FileServer(http.Dir(term.dir))))
	t.Cleanup(server.Close)
	term.run(`go build -C "$PLANEWRIGHT" -ldflags "$STAMP" -o "$PWD/planewright" ./cmd/generator
go build -C "$PLANEWRIGHT" -ldflags "-s -w" -o "$PWD/$RUNTIME" ./cmd/provider
tar -czf "$ARCHIVE" planewright runtimes && sha256sum "$ARCHIVE" > checksums.txt && ./planewright --version`, "planewright "+version)
	return server.URL, term.dir
}

// runWorkflow runs the commands of a repo's workflow as a runner would, and returns what they print.
func runWorkflow(term *terminal, releases string) (printed string) {
	term.Helper()
	text, err := os.ReadFile(filepath.Join(term.dir, ".github", "workflows", "check.yaml"))
	testbed.Must(term.TB, err)
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Run, If string } }
	}
	testbed.Must(term.TB, yaml.Unmarshal(text, &workflow))
	temp := term.TempDir()
	output, path := filepath.Join(temp, "output"), filepath.Join(temp, "path")
	for _, step := range workflow.Jobs["check"].Steps {
		said, _ := os.ReadFile(output)
		if skipped := step.If == "steps.planewright.outputs.suffices != 'true'" && string(said) == "suffices=true\n"; step.Run == "" || skipped {
			continue
		}
		added, _ := os.ReadFile(path)
		runner := &terminal{term.TB, term.dir, append(term.env, "RELEASES="+releases, "RUNNER_TEMP="+temp, "GITHUB_OUTPUT="+output, "GITHUB_PATH="+path, "STEP="+step.Run)}
		printed += runner.run(`PATH="$PATH:` + strings.TrimSpace(string(added)) + `" bash -ec "$STEP"`)
	}
	return printed
}

func TestTheRepoOfAReleasedBinaryNeedsNoGo(t *testing.T) {
	releases, bin := publishRelease(t, "v0.2.0")
	tools := pathWithoutGo(t)
	term := mirrorUser(t, "PATH="+tools+":"+bin, "PLUGIN_FILE="+testbed.Plugin(t, "tls"))
	made := term.dir
	term.run(`planewright new hashicorp/tls@3.1.0 --out made && cd made
git init -q && git add -A && git -c user.name=test -c user.email=test@example.org commit -qm first
git clone -q . ../clone && cd ../clone && rm -rf ../made "$PLANEWRIGHT_CACHE" && cat go.mod`, modulePath+" v0.2.0")
	term.fail(`git grep -F -e "$PLANEWRIGHT" -e "$PLANEWRIGHT_CACHE" -e 127.0.0.1 -e ` + made + ` -e ` + bin)
	term.run(`make check && make generate && test -z "$(git status --porcelain)"`, "is up to date", "0 files written")
	term.run(testbed.Tool(t, "actionlint") + " .github/workflows/check.yaml")
	host := startRegistry(t)
	build := "planewright package --base " + pushLibraries(t, testbed.Plugin(t, "tls"), host+"/base:v1") + " --push --tag " + host + "/provider-tls:v1.0.0"
	term.run(build, "Using the prebuilt runtime", "Pushed")
	term.run("cmp " + filepath.Join(bin, "runtimes", "provider-linux-"+runtime.GOARCH) + " " + filepath.Join(unpack(t, pull(t, host+"/provider-tls:v1.0.0", runtime.GOARCH)), "usr/local/bin/provider"))

	runner := &terminal{t, term.dir, append(os.Environ(), "MAKEFLAGS=", "PATH="+tools)}
	if printed := runWorkflow(runner, releases); !strings.Contains(printed, "is up to date") {
		t.Errorf("the workflow printed:\n%s", printed)
	}
	runner.fail("make check", "Go is not on the PATH")

	term.fail("make upgrade VERSION=latest", "Locked registry.opentofu.org/hashicorp/tls 4.3.0", "field added")
	term.run(`make check && rm config/lock.json && git checkout -q config/schema.json && make generate PLUGIN="$PLUGIN_FILE" && cat config/schema.json`, "public_key_fingerprint_sha256")
	term.run("echo 'package config' > config/hooks.go")
	term.fail("make generate", "Go is not on the PATH")
	term.fail(build, "has to be compiled, since it has Go of its own, in config/hooks.go")
	term.fail("planewright suffices", "Go of its own, such as config/hooks.go")
}
