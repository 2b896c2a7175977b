package download

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/planewright/planewright/generator/internal/address"
	"github.com/planewright/planewright/generator/internal/cliconfig"
	"github.com/planewright/planewright/generator/internal/lock"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/origin"
)

// other is a usual platform that is not this machine's.
const other = address.Platform("windows_arm64")

// release is an archive whose binary is a text that names it.
func release(t *testing.T, version string, platform address.Platform) *origin.Release {
	t.Helper()
	return releaseOf(t, version, platform, version+" "+string(platform))
}

func releaseOf(t *testing.T, version string, platform address.Platform, content string) *origin.Release {
	t.Helper()
	return origin.Pack(t, "db", version, string(platform), origin.Text("LICENSE", "free"), origin.Text("terraform-provider-db_v"+version, content))
}

// user has a cache and a CLI configuration, and makes a new Client for each command.
type user struct {
	*testing.T
	server *origin.Server
	// source is the address to ask for.
	source, config, cache string
	log                   *strings.Builder
	tune                  func(*Client)
}

// newUser has a registry with 1.0.0 for this platform and the other.
func newUser(t *testing.T) *user {
	t.Helper()
	s := origin.Start(t)
	s.Publish(release(t, "1.0.0", address.Here), release(t, "1.0.0", other))
	return &user{T: t, server: s, source: s.Source("db"), config: s.RegistryConfig(), cache: t.TempDir(), log: &strings.Builder{}, tune: func(*Client) {}}
}

// elsewhere is a user of the same server with an empty cache.
func (u *user) elsewhere(config string) *user {
	there := *u
	there.config, there.cache, there.log = config, u.TempDir(), &strings.Builder{}
	return &there
}

func (u *user) client() *Client {
	u.Helper()
	file := filepath.Join(u.TempDir(), "tofurc")
	testbed.Must(u, os.WriteFile(file, []byte(u.config), 0o600))
	config, err := cliconfig.Load(cliconfig.System{Environ: []string{"TF_CLI_CONFIG_FILE=" + file}})
	testbed.Must(u, err)
	c := New(Options{Config: config, Cache: u.cache, Log: u.log})
	c.web.transport, c.web.firstPause = u.server.Transport, time.Microsecond
	u.tune(c)
	return c
}

func (u *user) tryLock(version string, w Wish) (l *lock.Lock, err error) {
	u.Helper()
	w.Request, err = address.ParseRequest(u.source + "@" + version)
	testbed.Must(u, err)
	l, _, err = u.client().Lock(u.Context(), w)
	return l, err
}

func (u *user) lock(version string) *lock.Lock {
	u.Helper()
	l, err := u.tryLock(version, Wish{})
	testbed.Must(u, err)
	return l
}

// lockFails also wants nothing to be left in the cache.
func (u *user) lockFails(parts ...string) {
	u.Helper()
	_, err := u.tryLock("1.0.0", Wish{})
	contains(u.T, err, parts...)
	if left, _ := filepath.Glob(filepath.Join(u.cache, "*", "*", "*")); len(left) > 0 {
		u.Errorf("the cache has %s", left)
	}
}

// fetch wants the binary that release made.
func (u *user) fetch(l *lock.Lock, platform address.Platform) string {
	u.Helper()
	binary, err := u.client().Fetch(u.Context(), l, platform)
	testbed.Must(u, err)
	content, err := os.ReadFile(binary)
	if testbed.Must(u, err); string(content) != l.Version+" "+string(platform) {
		u.Errorf("the binary for %s is %q", platform, content)
	}
	return binary
}

func (u *user) fetchFails(l *lock.Lock, platform address.Platform, parts ...string) {
	u.Helper()
	_, err := u.client().Fetch(u.Context(), l, platform)
	contains(u.T, err, parts...)
}

// folderMirror lays releases out, and returns a configuration that has only that mirror.
func (u *user) folderMirror(packed bool, releases ...*origin.Release) string {
	u.Helper()
	root := u.TempDir()
	for _, r := range releases {
		dir := filepath.Join(root, u.source, r.Version)
		if packed {
			testbed.Must(u, os.MkdirAll(filepath.Dir(dir), 0o755))
			testbed.Must(u, os.Link(r.Archive, filepath.Join(filepath.Dir(dir), r.Filename())))
			continue
		}
		testbed.Must(u, os.MkdirAll(dir, 0o755))
		_, _, err := unpack(u.Context(), r.Archive, filepath.Join(dir, r.Platform), limits{unpacked: 1 << 20, files: 10})
		testbed.Must(u, err)
	}
	return fmt.Sprintf("provider_installation {\nfilesystem_mirror { path = %q }\n}", root)
}

func contains(t *testing.T, got any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(got), part) {
			t.Errorf("no %q in: %v", part, got)
		}
	}
}
