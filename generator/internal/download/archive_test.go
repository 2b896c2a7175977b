package download

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/testbed/origin"
)

func TestAnArchiveStaysInItsFolderAndItsBounds(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "outside")
	link := origin.File{Name: "link", Mode: os.ModeSymlink | 0o777, Content: strings.NewReader(filepath.Dir(outside))}
	for _, c := range []struct {
		want  string
		files []origin.File
	}{
		{"leads outside", []origin.File{origin.Text(strings.Repeat("../", 20)+outside, "")}},
		{"leads outside", []origin.File{origin.Text(outside, "")}},
		{"leads outside", []origin.File{origin.Text(`..\outside`, "")}},
		{"is a link", []origin.File{link, origin.Text("link/outside", "")}},
		{"file exists", []origin.File{origin.Text("twice", "a"), origin.Text("twice", "b")}},
		{"more than 2 files", []origin.File{origin.Text("a", ""), origin.Text("b", ""), origin.Text("c", "")}},
		{"larger than the limit of 1 MiB", []origin.File{origin.Text("a", strings.Repeat("a", 1<<20)), origin.Text("b", "b")}},
	} {
		u := newUser(t)
		u.tune = func(c *Client) { c.limits.files, c.limits.unpacked = 2, 1<<20 }
		u.server.Publish(origin.Pack(t, "db", "1.0.0", origin.Here, c.files...))
		u.lockFails(c.want)
	}
	if _, err := os.Lstat(outside); err == nil {
		t.Error("an archive wrote outside its folder")
	}
}

func TestAReleaseNeedsItsBinary(t *testing.T) {
	u := newUser(t)
	u.server.Publish(origin.Pack(t, "db", "1.0.0", origin.Here, origin.Text("terraform-provider-dbx", "")))
	_, err := u.tryLock("1.0.0", Wish{})
	contains(t, err, "has no file named terraform-provider-db")
}
