package prebuilt

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/repotable"
	"github.com/planewright/planewright/pkg/internal/host"
)

func repoWith(t *testing.T, index string) string {
	t.Helper()
	dir := t.TempDir()
	file := filepath.Join(dir, repotable.IndexFile)
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(index), 0o644), os.WriteFile(filepath.Join(dir, repotable.SettingsFile), []byte("{}"), 0o644)); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestWhatCannotBeServedSaysWhy(t *testing.T) {
	edited := repoWith(t, `{"format": 1, "scaffold": {"internal/base/mine.go": "`+repotable.Digest([]byte("package base"))+`"}}`)
	if err := os.WriteFile(filepath.Join(edited, "internal/base/mine.go"), []byte("package base; func init() {}"), 0o644); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		args    []string
		want    string
		isUsage bool
	}{
		{nil, "--repo must name", true},
		{[]string{"--repo"}, "--repo needs a value", true},
		{[]string{"plan", "-f", "-"}, "--repo must name", false},
		{[]string{"--repo", t.TempDir()}, "this is no provider repo", false},
		{[]string{"--repo=" + repoWith(t, `{"format": 99, "groups": {}}`)}, "has format 99, and this runtime reads up to", false},
		{[]string{"--repo", repoWith(t, `{"format": 1`)}, "is damaged", false},
		{[]string{"--repo", repoWith(t, `{"format": 1, "needsGo": "hand-written ProviderConfigs"}`)}, "ProviderConfigs, which only its own binary can run", false},
		{[]string{"--repo", edited}, "has Go of its author's in internal/base/mine.go", false},
		{[]string{"--member", "typo", "--repo", repoWith(t, `{"format": 1, "groups": [{"dir": "net"}]}`)}, "the member typo is none of provider_config, net", false},
	} {
		if _, err := run(t.Context(), c.args); err == nil || !strings.Contains(err.Error(), c.want) || errors.Is(err, host.ErrUsage) != c.isUsage {
			t.Errorf("%q: got %v, want %q", c.args, err, c.want)
		}
	}
}

func TestTheFirstFormatOfTheIndexIsRead(t *testing.T) {
	index, err := os.ReadFile("testdata/index1.json")
	if err != nil {
		t.Fatal(err)
	}
	repo := repoWith(t, string(index))
	for member, want := range map[string][]string{"": {"", "net"}, "net": {"net"}, repotable.ConfigMember: nil} {
		table, err := load(repo, member)
		var groups []string
		for _, g := range table.Groups {
			groups = append(groups, g.Name)
			// No definition is there, and none is read until its kind is active.
			if _, err := g.Definition(g.Kinds[0]); !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("reading a definition: %v", err)
			}
		}
		if err != nil || table.Member != (member != "") || !slices.Equal(groups, want) {
			t.Errorf("the member %q has %q: %v", member, groups, err)
		} else if member == "" && (table.KindOf(table.Groups[0], table.Groups[0].Kinds[0], true).String() != "acme.m.example.org/v1beta1, Kind=Bucket" || table.Groups[0].Kinds[0].History == "") {
			t.Errorf("the table is %+v", table)
		}
	}
}
