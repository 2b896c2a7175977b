package source

import "testing"

func TestAddresses(t *testing.T) {
	for text, want := range map[string]Address{
		"github.com/org/repo/sub//deep?ref=v1":     {"git::https://github.com/org/repo.git?ref=v1", "sub/deep", overGit},
		"git@example.org:org/repo.git//sub":        {"git::ssh://git@example.org/org/repo.git", "sub", overGit},
		"gitlab.com/org/repo?ref=fix/a":            {"git::https://gitlab.com/org/repo.git?ref=fix/a", "", overGit},
		"bitbucket.org/org/repo":                   {"git::https://bitbucket.org/org/repo", "", overGit},
		"git::https://example.org/r.git?ref=a":     {"git::https://example.org/r.git?ref=a", "", overGit},
		"https://example.org/m.tar.gz//*":          {"https://example.org/m.tar.gz", "*", overHTTP},
		"s3::https://s3.amazonaws.com/b/m.zip":     {"s3::https://s3.amazonaws.com/b/m.zip", "", throughCLI},
		"www.googleapis.com/storage/v1/b/m.zip//a": {"www.googleapis.com/storage/v1/b/m.zip", "a", throughCLI},
	} {
		if got, err := Parse(" " + text + "\n"); err != nil || got != want {
			t.Errorf("%q: got %+v and %v", text, got, err)
		}
	}
	for _, text := range []string{"", "/etc", "./a", "../a.amazonaws.com/b", "file:///etc", "file::/etc", "git::/etc", "git::../a", "git::file:///etc", "hg::/etc", "git::ext::sh", "git::https://example.org/r?ref=--help"} {
		if got, err := Parse(text); err == nil {
			t.Errorf("%q was taken for %+v", text, got)
		}
	}
}
