package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/planewright/planewright/generator/internal/address"
	"github.com/planewright/planewright/generator/internal/lock"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/origin"
	"github.com/planewright/planewright/pkg/plugin"
)

// become gives the process a user's configuration and an empty cache. Only on Linux can a variable make it trust the server.
func become(t *testing.T, server *origin.Server, config string) {
	t.Helper()
	t.Setenv("SSL_CERT_FILE", server.Certificate)
	t.Setenv("TF_CLI_CONFIG_FILE", fileWith(t, config))
	t.Setenv("PLANEWRIGHT_CACHE", t.TempDir())
}

// succeed is expect for a command that tells of its downloads. It returns the standard output.
func succeed(t *testing.T, args []string, parts ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if code := run(t.Context(), Options{}, args, &stdout, &stderr); code != succeeded {
		t.Fatalf("%q: exit code %d, after:\n%s%s", args, code, &stdout, &stderr)
	}
	for _, part := range parts {
		if !strings.Contains(stdout.String()+stderr.String(), part) {
			t.Errorf("%q: no %q in:\n%s%s", args, part, &stdout, &stderr)
		}
	}
	return stdout.String()
}

// lockedByTofu has OpenTofu install a provider with the same configuration, and returns its checksums.
func lockedByTofu(t *testing.T, source, says string) (hashes lock.Hashes) {
	t.Helper()
	dir := t.TempDir()
	put(t, `{"terraform": {"required_providers": {"tls": {"source": "`+source+`"}}}}`, dir, "main.tf.json")
	tofu := exec.Command(testbed.Tool(t, "tofu"), "init", "-no-color")
	tofu.Dir, tofu.Env = dir, append(os.Environ(), "CHECKPOINT_DISABLE=1")
	if printed, err := tofu.CombinedOutput(); err != nil || !strings.Contains(string(printed), says) {
		t.Fatalf("tofu init: %v, and should say %q:\n%s", err, says, printed)
	}
	for _, h := range regexp.MustCompile(`(h1|zh):[^"]+`).FindAllString(read(t, dir, ".terraform.lock.hcl"), -1) {
		hashes = append(hashes, lock.Hash(h))
	}
	return hashes
}

func TestFromAnAddress(t *testing.T) {
	server, current, earlier := origin.Start(t), testbed.Plugin(t, "tls"), testbed.EarlierPlugin(t)
	server.Publish(origin.PackBinary(t, current), origin.PackBinary(t, earlier))
	server.Token = "hunter2"
	credentials := `credentials "` + server.Host + `" { token = "hunter2" }` + "\n"

	for name, c := range map[string]struct{ config, source, tofuSays, weSay string }{
		"registry": {server.RegistryConfig(), server.Source("tls"), "(signed, key ID " + server.Publisher.Fingerprint[24:], "signed by the key " + server.Publisher.Fingerprint},
		"mirror":   {server.MirrorConfig(), "hashicorp/tls", "(verified checksum)", "Locked registry.opentofu.org/hashicorp/tls 4.3.0 for 1 platform, with no signature."},
	} {
		t.Run("OpenTofu locks the same from a "+name, func(t *testing.T) {
			become(t, server, c.config+credentials)
			out := t.TempDir()
			succeed(t, []string{"new", c.source, "--out", out}, "Downloading", "4 kinds in", c.weSay)
			ours, err := lock.Read(out)
			testbed.Must(t, err)
			if theirs := lockedByTofu(t, c.source, c.tofuSays); ours.Platforms[address.Here].String() != theirs.String() {
				t.Errorf("we lock %s, and OpenTofu %s", ours.Platforms[address.Here], theirs)
			}
			if got := read(t, out, "config/provider.yaml"); !strings.Contains(got, "edition: 2\n") {
				t.Errorf("the configuration is:\n%s", got)
			}
		})
	}

	t.Run("the lock moves with the schema", func(t *testing.T) {
		become(t, server, server.MirrorConfig()+credentials)
		out := t.TempDir()
		check := []string{"--out", out, "--check"}
		succeed(t, []string{"new", "hashicorp/tls@~> 3.0", "--out", out}, "tls 3.1.0 for 1 platform")
		expect(t, []string{"new", "hashicorp/tls", "--out", out}, failed, "is a provider repo already")
		expect(t, []string{"--out", out, "--plugin", earlier}, succeeded, "0 files written")
		expect(t, []string{"--out", out, "--plugin", current}, failed, "is locked to registry.opentofu.org/hashicorp/tls 3.1.0, and this is another schema")
		before := read(t, out, lock.File)
		expect(t, []string{"lock", "latest", "--repo", out, "--docs", "absent-docs"}, failed, "absent-docs")
		if expect(t, check, succeeded); read(t, out, lock.File) != before {
			t.Error("a run that failed moved the lock")
		}
		succeed(t, []string{"lock", "latest", "--repo", out}, "tls 4.3.0 for 1 platform")
		expect(t, append(check, "--plugin", current), succeeded)

		become(t, server, server.MirrorConfig()+credentials)
		expect(t, []string{"package", "--repo", out, "--platform", "darwin/arm64"}, failed, "neither linux/amd64 nor linux/arm64")
		expect(t, []string{"package", "--repo", out}, failed, "Downloading", filepath.Base(current)+": is dynamically linked")
		expect(t, []string{"package", "--repo", out, "--plugin", current}, failed, "is locked to registry.opentofu.org/hashicorp/tls 4.3.0, so leave out --plugin")
		expect(t, []string{"new", "hashicorp/absent", "--out", t.TempDir()}, failed, "begin the address with registry.terraform.io/")
		if fetched := succeed(t, []string{"fetch", "--repo", out}); read(t, strings.TrimSpace(fetched)) != read(t, current) {
			t.Errorf("%s is not the provider", fetched)
		}

		testbed.Must(t, os.Remove(filepath.Join(out, lock.File)))
		expect(t, []string{"fetch", "--repo", out}, failed, "has no config/lock.json")
		expect(t, []string{"lock", "4.3.0", "--repo", out}, failed, "give the provider's address too")
		succeed(t, []string{"lock", "hashicorp/tls@4.3.0", "--repo", out}, "1 file written")

		for _, args := range [][]string{{"fetch", "--repo", out}, {"lock", "latest", "--repo", out}} {
			var printed strings.Builder
			if run(t.Context(), Options{Plugin: plugin.Binary(current)}, args, &printed, &printed); !strings.Contains(printed.String(), "is linked in") {
				t.Errorf("%s with a linked provider: %s", args[0], &printed)
			}
		}
		put(t, "package config\n", out, "config/hooks.go")
		expect(t, []string{"lock", "latest", "--repo", out}, failed, "Go of its own, such as config/hooks.go")
		succeed(t, check, "Warning: this run knows nothing of config/hooks.go")
		put(t, `{"format": 99}`, out, lock.File)
		expect(t, check, failed, "written by a later Planewright")
	})
}
