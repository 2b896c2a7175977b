package lock

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/planewright/planewright/internal/testbed"
)

func fixture(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile("testdata/format1.json")
	testbed.Must(t, err)
	return string(text)
}

func readText(t *testing.T, text string) (*Lock, error) {
	t.Helper()
	repo := t.TempDir()
	testbed.Must(t, os.Mkdir(filepath.Join(repo, "config"), 0o755))
	testbed.Must(t, os.WriteFile(filepath.Join(repo, File), []byte(text), 0o600))
	return Read(repo)
}

func TestFormat1IsReadHoweverItIsSaved(t *testing.T) {
	original := fixture(t)
	windows := strings.ReplaceAll(original, "\n", "\r\n")
	powerShell, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	testbed.Must(t, err)
	for _, text := range []string{original, windows, "\ufeff" + original, powerShell, strings.Replace(original, `"format"`, `"added": 1, "format"`, 1)} {
		l, err := readText(t, text)
		testbed.Must(t, err)
		again, err := l.Encode()
		if testbed.Must(t, err); l.String() != "registry.example.org/acme/db 1.2.0" || string(again) != original {
			t.Errorf("it is read as:\n%s", again)
		}
	}
}

func TestAFaultyLockIsRefused(t *testing.T) {
	edit := func(old, with string) string { return strings.Replace(fixture(t), old, with, 1) }
	for _, c := range []struct{ text, want string }{
		{`{"format": 2, "platforms": []}`, "lock.json was written by a later Planewright"},
		{"", "unexpected end"},
		{"<<<<<<< HEAD\n" + fixture(t), "restore the file"},
		{edit(`"format": 1,`, ""), "it has no format"},
		{edit("registry.example.org/acme/", ""), `the address "db"`},
		{edit("1.2.0", "../1.2.0"), `the version "../1.2.0"`},
		{edit("1.2.0", "~> 1.2"), `the version "~> 1.2"`},
		{edit("platforms", "platform"), "it has no platforms"},
		{edit("darwin_arm64", "../x_y"), `the platform "../x_y"`},
		{edit(`"zh:`+strings.Repeat("b", 64)+`"`, ""), "darwin_arm64 has no checksum"},
		{edit("zh:aa", "zh:"), "which is no checksum"},
		{edit("h1:", "h2:"), "which is no checksum"},
	} {
		if l, err := readText(t, c.text); l != nil || err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
