//go:build full

package author

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"github.com/planewright/planewright/internal/testbed"
)

const modulePath = "github.com/planewright/planewright"

// sourceFile is a file of the checkout.
type sourceFile string

func (f sourceFile) Path() string { return string(f) }
func (f sourceFile) Lstat() (os.FileInfo, error) {
	return os.Lstat(filepath.Join(testbed.Root(), string(f)))
}
func (f sourceFile) Open() (io.ReadCloser, error) {
	return os.Open(filepath.Join(testbed.Root(), string(f)))
}

func goEnv(t *testing.T, name string) string {
	t.Helper()
	value, err := exec.Command("go", "env", name).Output()
	testbed.Must(t, err)
	return strings.TrimSpace(string(value))
}

// release returns the checkout's source, and a version that no module cache has.
func release(t *testing.T, base string) (version string, files []zip.File) {
	t.Helper()
	version = base + "-test" + strings.ToLower(rand.Text())
	testbed.Must(t, fs.WalkDir(os.DirFS(testbed.Root()), ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || file == "." {
			return err
		}
		if strings.HasPrefix(file, ".") && entry.IsDir() {
			return fs.SkipDir
		}
		if entry.Type().IsRegular() && file != ".git" {
			files = append(files, sourceFile(file))
		}
		return nil
	}))
	t.Cleanup(func() {
		cache := goEnv(t, "GOMODCACHE")
		downloads, _ := filepath.Glob(filepath.Join(cache, "cache", "download", modulePath, "@v", version+".*"))
		for _, file := range append(downloads, filepath.Join(cache, modulePath+"@"+version)) {
			testbed.Must(t, os.RemoveAll(file))
		}
	})
	return version, files
}

// installAndUse wants the repo of an installed generator to require its version, and to build.
func installAndUse(term *terminal, version string) {
	term.Helper()
	term.env = append(term.env, "GOBIN="+term.dir, "GOFLAGS=-modcacherw", "SCHEMA="+testbed.SandboxSchema())
	term.run("go install "+modulePath+"/cmd/generator@"+version+" && ./generator --version", "planewright "+version)
	requirements := term.run(`./generator --schema "$SCHEMA" --include _bucket --out repo > /dev/null && cd repo && cat go.mod`, modulePath+" "+version)
	if strings.Contains(requirements, "replace") {
		term.Errorf("the repo needs a checkout:\n%s", requirements)
	}
	term.run("make build && go version -m bin/provider", modulePath+"\t"+version)
}

func TestInstalledFromAModuleArchive(t *testing.T) {
	t.Parallel()
	version, files := release(t, "v0.1.0")
	proxy := t.TempDir()
	dir := filepath.Join(proxy, modulePath, "@v")
	testbed.Must(t, os.MkdirAll(dir, 0o755))
	archive, err := os.Create(filepath.Join(dir, version+".zip"))
	testbed.Must(t, err)
	requirements, err := os.ReadFile(filepath.Join(testbed.Root(), "go.mod"))
	testbed.Must(t, errors.Join(err,
		zip.Create(archive, module.Version{Path: modulePath, Version: version}, files), archive.Close(),
		os.WriteFile(filepath.Join(dir, version+".mod"), requirements, 0o644),
		os.WriteFile(filepath.Join(dir, version+".info"), []byte(`{"Version":"`+version+`"}`), 0o644),
		os.WriteFile(filepath.Join(dir, "list"), []byte(version+"\n"), 0o644),
	))
	installAndUse(newTerminal(t, "GOPROXY=file://"+proxy+","+goEnv(t, "GOPROXY"), "GONOSUMDB="+modulePath), version)
}
