package download

import (
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planewright/planewright/generator/internal/address"
	"github.com/planewright/planewright/generator/internal/lock"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/origin"
)

func archiveHash(r *origin.Release) lock.Hash { return lock.Hash(lock.OfArchive + r.SHA256) }
func filesHash(r *origin.Release) lock.Hash   { return lock.Hash(r.MirrorHashes[0]) }

func TestALockFromEachPlaceServesInEachPlace(t *testing.T) {
	u := newUser(t)
	here, there := release(t, "1.0.0", address.Here), release(t, "1.0.0", other)
	places := map[string]struct {
		config      string
		here, there lock.Hashes
	}{
		"registry": {u.config, lock.Hashes{filesHash(here), archiveHash(here)}, lock.Hashes{archiveHash(there)}},
		"network":  {u.server.MirrorConfig(), lock.Hashes{filesHash(here)}, lock.Hashes{filesHash(there)}},
		"packed":   {u.folderMirror(true, here, there), lock.Hashes{filesHash(here), archiveHash(here)}, lock.Hashes{archiveHash(there)}},
		"unpacked": {u.folderMirror(false, here, there), lock.Hashes{filesHash(here)}, lock.Hashes{filesHash(there)}},
	}
	for name, from := range places {
		// One user has downloaded it before, from any of the places.
		for _, author := range []*user{u.elsewhere(from.config), u} {
			author.config = from.config
			if diff := cmp.Diff(map[address.Platform]lock.Hashes{address.Here: from.here, other: from.there}, author.lock("latest").Platforms); diff != "" {
				t.Errorf("%s: -want +got:\n%s", name, diff)
			}
		}
		l := u.lock("latest")
		if (l.SignedBy == u.server.Publisher.Fingerprint) != (name == "registry") {
			t.Errorf("%s: signed by %q", name, l.SignedBy)
		}
		for name, to := range places {
			colleague := u.elsewhere(to.config)
			colleague.fetch(l, address.Here)
			if name != "unpacked" || from.there.Has(lock.OfFiles) {
				colleague.fetch(l, other)
				continue
			}
			colleague.fetchFails(l, other, "has only the checksum of their archive", "make upgrade VERSION=1.0.0 PLATFORMS=windows/arm64")
			fuller, err := u.tryLock("1.0.0", Wish{Earlier: l, Platforms: []address.Platform{other}})
			testbed.Must(t, err)
			colleague.fetch(fuller, other)
		}
	}
}

func TestAReplacedReleaseIsRefusedInEachPlace(t *testing.T) {
	u := newUser(t)
	locks := []*lock.Lock{u.lock("1.0.0"), u.elsewhere(u.server.MirrorConfig()).lock("1.0.0")}
	replaced := releaseOf(t, "1.0.0", address.Here, "something else")
	u.server.Publish(replaced)
	for _, config := range []string{u.config, u.server.MirrorConfig(), u.folderMirror(true, replaced), u.folderMirror(false, replaced)} {
		for _, l := range locks {
			colleague := u.elsewhere(config)
			colleague.fetchFails(l, address.Here, "but config/lock.json says "+string(l.Platforms[address.Here][0]), "damaged or replaced")
			_, err := colleague.tryLock("1.0.0", Wish{Earlier: l})
			contains(t, err, "damaged or replaced")
			colleague.fetchFails(l, address.Here, "damaged or replaced")
		}
	}
}

func TestLockingAgainAddsPlatformsAndKeepsChecksums(t *testing.T) {
	u := newUser(t)
	first := u.lock("1.0.0")
	u.fetchFails(first, "darwin_amd64", "has no checksum for darwin_amd64", "make upgrade VERSION=1.0.0")
	added := release(t, "1.0.0", "darwin_amd64")
	u.server.Publish(added)
	second, err := u.tryLock("1.0.0", Wish{Earlier: first})
	testbed.Must(t, err)
	want := maps.Clone(first.Platforms)
	want["darwin_amd64"] = lock.Hashes{archiveHash(added)}
	if diff := cmp.Diff(want, second.Platforms); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
	u.server.Publish(releaseOf(t, "1.0.0", other, "something else"))
	_, err = u.tryLock("1.0.0", Wish{Earlier: first})
	contains(t, err, "for windows_arm64", "damaged or replaced")
}

func TestTheNewestOfAllPlacesIsTaken(t *testing.T) {
	u := newUser(t)
	folder := strings.TrimSuffix(u.folderMirror(true, release(t, "1.1.0", address.Here), release(t, "2.0.0", other)), "}")
	u.config = folder + strings.TrimPrefix(u.server.MirrorConfig(), "provider_installation {")
	for constraint, want := range map[string]string{"~> 1.0": "1.1.0", "< 1.1": "1.0.0"} {
		l := u.lock(constraint)
		if u.elsewhere(u.config).fetch(l, address.Here); l.Version != want {
			t.Errorf("%s gives %s", constraint, l.Version)
		}
	}
	_, err := u.tryLock("3.0.0", Wish{})
	contains(t, err, `fits "3.0.0"; the newest are: 2.0.0, 1.1.0, 1.0.0`)
	_, err = u.tryLock("latest", Wish{})
	contains(t, err, "2.0.0 for "+string(address.Here)+" is not in the mirror", "which has it for: windows_arm64")
}

func TestWhatIsNotThereIsNamed(t *testing.T) {
	u := newUser(t)
	u.elsewhere("provider_installation {\nfilesystem_mirror { path = \"absent\" }\n}").lockFails("the mirror absent", "no such file")
	u.elsewhere("provider_installation {\noci_mirror {}\n}").lockFails("leaves no place to get")
	u.elsewhere(u.folderMirror(true)).fetchFails(u.elsewhere(u.config).lock("1.0.0"), other, "1.0.0 for windows_arm64 is not in the mirror")
	u.source = u.server.Source("other")
	u.lockFails("there is no provider " + u.source + " in the registry " + u.server.Host)
	u.server.Intercept = func(w http.ResponseWriter, r *http.Request, _ http.Handler) { http.NotFound(w, r) }
	u.lockFails("that host has no provider registry")
}

// rewrite has the server change its replies on the paths with an ending.
func rewrite(ending, old, with string) func(http.ResponseWriter, *http.Request, http.Handler) {
	return func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if !strings.HasSuffix(r.URL.Path, ending) {
			server.ServeHTTP(w, r)
			return
		}
		reply := httptest.NewRecorder()
		server.ServeHTTP(reply, r)
		_, _ = io.WriteString(w, strings.Replace(reply.Body.String(), old, with, 1))
	}
}

func TestARegistryMustProveWhatItServes(t *testing.T) {
	download, sum := address.Here.Path(), release(t, "1.0.0", address.Here).SHA256
	for want, intercept := range map[string]func(http.ResponseWriter, *http.Request, http.Handler){
		"signature is not valid":          rewrite("SHA256SUMS", "\n", "\n\n"),
		"list of checksums does not have": rewrite(download, sum, strings.Repeat("0", len(sum))),
		"has no SHA-256 checksum":         rewrite(download, sum, ""),
		"damaged or replaced":             rewrite(".zip", "LICENSE", "LICENCE"),
		"cannot be read":                  rewrite(download, "BEGIN PGP", ""),
		"an archive for":                  rewrite(download, `"os":"`, `"os":"x`),
		"download_url is no http":         rewrite(download, `"download_url":"`, `"download_url":"file://`),
		"the signature: ":                 rewrite(download, ".sig", ".absent"),
		"is not the JSON":                 rewrite("versions", "{", "<html>"),
	} {
		u := newUser(t)
		u.server.Intercept = intercept
		u.lockFails(want)
	}
	u := newUser(t)
	u.server.Publisher.Key = origin.NewPublisher(t, false).Key
	u.lockFails("made by another key")
	_, err := u.tryLock("1.0.0", Wish{AllowUnsigned: true})
	contains(t, err, "made by another key")
}

func TestAChangeOfSignerIsToldOf(t *testing.T) {
	u := newUser(t)
	signed := u.lock("1.0.0")
	u.server.Publish(release(t, "1.1.0", address.Here))
	u.server.Publisher = origin.NewPublisher(t, true)
	l, err := u.tryLock("1.1.0", Wish{Earlier: signed})
	testbed.Must(t, err)
	contains(t, u.log, l.SignedBy+", which has expired", "1.0.0 was signed by the key "+signed.SignedBy)

	u.server.Publisher = nil
	u.elsewhere(u.config).lockFails("--allow-unsigned")
	l, err = u.tryLock("1.1.0", Wish{AllowUnsigned: true})
	testbed.Must(t, err)
	contains(t, u.log, "is not signed")
	u.elsewhere(u.config).fetch(l, address.Here)
}

func TestANetworkMirrorsChecksums(t *testing.T) {
	u := newUser(t)
	u.config = u.server.MirrorConfig()
	r, linux := release(t, "1.0.0", address.Here), release(t, "1.0.0", address.LinuxARM64)
	want := lock.Hashes{filesHash(linux)}
	u.server.Publish(r)
	r.MirrorHashes = linux.MirrorHashes
	u.lockFails("but the mirror " + u.server.Mirror + " says")
	r.MirrorHashes = []string{"md5:00"}
	u.lockFails("well-formed")

	r.MirrorHashes, linux.MirrorHashes = nil, nil
	u.server.Publish(linux)
	if got := u.lock("1.0.0").Platforms[address.LinuxARM64]; !cmp.Equal(got, want) {
		t.Errorf("with none listed, the lock has %s", got)
	}

	folder := origin.File{Name: "docs/", Mode: os.ModeDir | 0o755, Content: strings.NewReader("")}
	u.server.Publish(origin.Pack(t, "db", "1.1.0", origin.Here, folder, origin.Text("docs/a", "a"), origin.Text("terraform-provider-db", "1.1.0 "+origin.Here)))
	u.elsewhere(u.config).fetch(u.lock("1.1.0"), address.Here)
}

func TestTheCacheSparesTheNetworkAndMendsItself(t *testing.T) {
	u := newUser(t)
	l := u.lock("1.0.0")
	binary := u.fetch(l, other)
	u.server.Requests()
	u.fetch(l, address.Here)
	u.fetch(l, other)
	if asked := u.server.Requests(); len(asked) > 0 {
		t.Errorf("it asked for %v", asked)
	}
	if info, err := os.Stat(binary); err != nil || info.Mode()&0o100 == 0 {
		t.Errorf("the binary cannot be run: %v", err)
	}
	testbed.Must(t, os.WriteFile(binary, []byte("damaged"), 0o600))
	u.fetch(l, other)

	edited := *l
	edited.Version = "1.1.0"
	u.fetchFails(&edited, other, "1.1.0 for windows_arm64 is not in")
}

func TestRunsShareACache(t *testing.T) {
	u := newUser(t)
	l := u.elsewhere(u.config).lock("1.0.0")
	var runs sync.WaitGroup
	for range 8 {
		run := u.elsewhere(u.config)
		run.cache = u.cache
		c := run.client()
		runs.Go(func() {
			if _, err := c.Fetch(t.Context(), l, other); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	u.fetch(l, other)
}
