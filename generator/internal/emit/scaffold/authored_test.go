package scaffold

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/generator/internal/output"
	"github.com/planewright/planewright/internal/testbed"
)

func newRepo(t *testing.T) string {
	t.Helper()
	c := &config.Provider{Name: "acme", Module: "example.org/acme", RootGroup: "acme.example.org"}
	files, err := Files(Repo{Provider: c})
	testbed.Must(t, err)
	files[ModuleFile], err = Module(c.Module, "v0.2.0")
	testbed.Must(t, err)
	repo := t.TempDir()
	change, err := output.Begin(output.Planewright, repo, false)
	testbed.Must(t, err)
	defer change.Close()
	for file, content := range files {
		testbed.Must(t, change.Create(file, content))
	}
	testbed.Must(t, change.Generate("apis/zz_types.go", []byte("package apis\n")))
	_, err = change.Commit()
	testbed.Must(t, err)
	return repo
}

func TestWhenAReleaseStandsInForARepoOwnGenerator(t *testing.T) {
	for _, c := range []struct{ why, file, old, with, want string }{
		{"nothing is edited", "config/provider.yaml", "", "", "<nil>"},
		{"comments do nothing", "config/config.go", "// Provider returns", "// Mine.\n// Provider gives", "<nil>"},
		{"git on Windows", "config/config.go", "\n", "\r\n", "<nil>"},
		{"tests are not linked", "config/config_test.go", "", "package config", "<nil>"},
		{"macOS's leftovers", "config/._config.go", "", "x", "<nil>"},
		{"a hook", "config/config.go", "Hooks{}", `Hooks{"a": {}}`, "such as config/config.go"},
		{"other rules", "config/config.go", "embed provider.yaml", "embed mine.yaml", "such as config/config.go"},
		{"a linked provider", "internal/upstream/upstream.go", "return nil", "return mine", "such as internal/upstream/upstream.go"},
		{"an added init", "cmd/provider/init.go", "", "package main", "such as cmd/provider/init.go"},
		{"a hand-written kind", "apis/zz_mine.go", "", "package apis", "such as apis/zz_mine.go"},
		{"another release", ModuleFile, "v0.2.0", "v0.3.0", "requires Planewright v0.3.0, and this is v0.2.0"},
		{"a fork", ModuleFile, "v0.2.0\n", "v0.2.0\nreplace " + Planewright + " => ../fork\n", "replaces Planewright"},
		{"another module", ModuleFile, Planewright, "example.org/other", "does not require Planewright"},
	} {
		repo := newRepo(t)
		text, _ := os.ReadFile(filepath.Join(repo, c.file))
		if !strings.Contains(string(text), c.old) {
			t.Fatalf("%s: no %q in:\n%s", c.why, c.old, text)
		}
		testbed.Must(t, os.WriteFile(filepath.Join(repo, c.file), []byte(strings.ReplaceAll(string(text), c.old, c.with)), 0o600))
		if got := fmt.Sprint(StandsIn("v0.2.0", repo)); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.why, got, c.want)
		}
	}
	if got := fmt.Sprint(StandsIn("", newRepo(t))); !strings.Contains(got, "built from a checkout") {
		t.Error(got)
	}
}

func TestALinkedFolderIsTheAuthors(t *testing.T) {
	repo := newRepo(t)
	testbed.Must(t, os.Symlink(t.TempDir(), filepath.Join(repo, "internal", "mine")))
	if own, err := AuthorsGo(repo); err != nil || fmt.Sprint(own) != "[internal/mine]" {
		t.Errorf("got %q, %v", own, err)
	}
}

func TestWhatAnAuthorSetsUpForTheGoCommand(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{ModuleFile, "module a\nreplace " + Planewright + " => ../checkout", ""},
		{ModuleFile, "module a\nreplace example.org/b => ./fork", "go.mod replaces example.org/b"},
		{ModuleFile, "module a\ngodebug tlsrsakex=1", "go.mod has a godebug setting"},
		{"go.work", "", "it is under "},
	} {
		repo := newRepo(t)
		testbed.Must(t, os.WriteFile(filepath.Join(repo, c.file), []byte(c.text), 0o600))
		if got, err := OwnBuild(repo); err != nil || !strings.HasPrefix(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s with %q: got %q, %v", c.file, c.text, got, err)
		}
	}
}

// A repo of a release has this scaffold for good. If it changes, the earlier form must still count as untouched, or such repos would need Go.
func TestTheScaffoldIsThatOfEveryRelease(t *testing.T) {
	const released = "c9dd1ef291ba9cc3"
	if got := fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, Pristine("example.org/acme")))); got != released {
		t.Errorf("the scaffold's digest is %s", got)
	}
}
