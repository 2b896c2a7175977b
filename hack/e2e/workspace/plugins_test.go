package workspace

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

const twoProviders = `
resource "random_pet" "name" {}
resource "time_static" "made" {}
`

func TestTwentyWorkspacesOnAColdPluginCache(t *testing.T) {
	on(t, "terraform", harness.Options{Own: true, Flags: []string{"--poll=1h", "--max-reconcile-rate=20", "--gc-interval=1s"}}, func(b bed) {
		var all harness.Objects
		for i := range 20 {
			all = append(all, b.inline(fmt.Sprint("w", i), twoProviders))
		}
		all.WaitReady()
		disk := b.Provider.Pod().Disk
		for _, w := range all {
			equal(b.T, "the inits of "+w.Name, len(b.calls(w, "init")), 1)
		}
		equal(b.T, "the copies of plugins on the disk", len(binaries(b.T, disk)), 2)

		// A lock file that knows no hash of the cached copy has the CLI unpack the plugin again.
		before, err := os.Stat(binaries(b.T, disk)[0])
		testbed.Must(b.T, err)
		repo := newRepository(b.T)
		repo.commit(map[string]string{"main.tf": twoProviders, ".terraform.lock.hcl": lockFile(b)})
		locked := b.remote("locked", "git::"+repo.login())
		locked.WaitReady()
		after, err := os.Stat(binaries(b.T, disk)[0])
		testbed.Must(b.T, err)
		equal(b.T, "when the shared plugin was written", after.ModTime(), before.ModTime())
		equal(b.T, "the copies of plugins on the disk", len(binaries(b.T, disk)), 2)

		// A tenant with a mirror of its own gets nobody else's build.
		tenant := bed{b.Provider.NewScope(b.T), b.cli}
		tenant.PutSecret("rc", map[string]string{"file": fmt.Sprintf("provider_installation {\n  filesystem_mirror { path = %q }\n}\n", inBed("mirror")+"/")})
		tenant.configure("credentials: [{filename: .terraformrc, source: Secret, secretRef: {name: rc, key: file}}]")
		private := tenant.inline("private", twoProviders)
		private.WaitReady()
		equal(b.T, "the copies of plugins on the disk", len(binaries(b.T, disk)), 4)

		for _, w := range append(all, locked, private) {
			w.Patch("{metadata: {finalizers: null, annotations: {crossplane.io/paused: 'true'}}}")
			w.Delete()
		}
		b.WaitFor("the sweep", func() bool {
			left, _ := filepath.Glob(filepath.Join(disk, "workspaces", "*-*"))
			return len(left)+len(binaries(b.T, disk)) == 0
		})
	})
}

// lockFile is one that was made on another platform: it has only the hashes of archives.
func lockFile(b bed) (text string) {
	registry := map[string]string{"tofu": "registry.opentofu.org", "terraform": "registry.terraform.io"}[b.cli]
	for _, name := range []string{"random", "time"} {
		archives, _ := filepath.Glob(inBed("mirror", registry, "hashicorp", name, "*.zip"))
		archive, err := os.ReadFile(archives[0])
		testbed.Must(b.T, err)
		text += fmt.Sprintf("provider \"%s/hashicorp/%s\" {\n  version = \"1.0.0\"\n  hashes = [\"zh:%x\"]\n}\n", registry, name, sha256.Sum256(archive))
	}
	return text
}

func binaries(t testing.TB, dir string) (found []string) {
	testbed.Must(t, filepath.WalkDir(dir, func(file string, entry fs.DirEntry, vanished error) error {
		if vanished == nil && entry.Type().IsRegular() && strings.HasPrefix(entry.Name(), "terraform-provider-") {
			found = append(found, file)
		}
		return nil
	}))
	return found
}
