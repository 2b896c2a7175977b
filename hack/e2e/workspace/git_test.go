package workspace

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

// repository is a git repository behind git's own HTTP server, which wants a password.
type repository struct {
	t             testing.TB
	dir, password string
	// url has no credentials.
	url string
	// contacts counts the fetches and listings.
	contacts atomic.Int64
}

func newRepository(t testing.TB) *repository {
	r := &repository{t: t, dir: filepath.Join(t.TempDir(), "module.git"), password: "pw" + rand.Text()}
	testbed.Must(t, os.Mkdir(r.dir, 0o755))
	r.git("init", "--initial-branch=main")
	backend := &cgi.Handler{Path: filepath.Join(r.git("--exec-path"), "git-http-backend"), Env: []string{"GIT_PROJECT_ROOT=" + filepath.Dir(r.dir), "GIT_HTTP_EXPORT_ALL=1"}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if _, password, _ := request.BasicAuth(); password != r.password {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		if strings.HasSuffix(request.URL.Path, "/info/refs") {
			r.contacts.Add(1)
		}
		backend.ServeHTTP(w, request)
	}))
	t.Cleanup(server.Close)
	r.url = server.URL + "/module.git"
	return r
}

func (r *repository) git(args ...string) string {
	r.t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.org"}, args...)...)
	cmd.Dir, cmd.Env = r.dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	return run(r.t, cmd)
}

// commit writes files, removes those given as empty, and returns the commit's ID.
func (r *repository) commit(files map[string]string) string {
	r.t.Helper()
	testbed.Must(r.t, harness.WriteFiles(r.dir, files))
	for name, content := range files {
		if content == "" {
			testbed.Must(r.t, os.Remove(filepath.Join(r.dir, name)))
		}
	}
	r.git("add", "--all")
	r.git("commit", "--allow-empty", "--message=change")
	return r.git("rev-parse", "HEAD")
}

// login is the URL with the password in it.
func (r *repository) login() string {
	return strings.Replace(r.url, "://", "://someone:"+r.password+"@", 1)
}

// credentials gives the scope's ProviderConfig the password, and returns that part of its spec.
func (r *repository) credentials(b bed, format string) string {
	b.PutSecret("git", map[string]string{"file": fmt.Sprintf(format, strings.TrimSuffix(r.login(), "/module.git"))})
	return "credentials: [{filename: .git-credentials, source: Secret, secretRef: {namespace: $NS, name: git, key: file}}]"
}

func output(name, value string) string { return fmt.Sprintf("output %q { value = %q }\n", name, value) }
