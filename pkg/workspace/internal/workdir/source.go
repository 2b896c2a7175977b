package workdir

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/planewright/planewright/pkg/workspace/internal/cli"
)

// Origin says what the copy of the source is.
type Origin struct {
	// From is a digest of where it came from, since an address may hold credentials.
	From     string `json:"from"`
	Commit   string `json:"commit,omitempty"`
	Checksum string `json:"checksum"`
}

// Origin returns that of the copy, if there is one that came from this place.
func (d Dir) Origin(from string) (Origin, bool) {
	origin := readNote[Origin](d.at("source", "origin.json"))
	return origin, origin.From == Digest(from)
}

// Fetch replaces the copy of the source with what fetch writes into a new folder. If that fails, the old copy stays.
func (d Dir) Fetch(from string, fetch func(into string) (commit string, err error)) (origin Origin, err error) {
	staged := d.InRun("source")
	if err := os.Mkdir(staged, 0o700); err != nil {
		return origin, err
	}
	origin.From = Digest(from)
	if origin.Commit, err = fetch(filepath.Join(staged, "files")); err != nil {
		return origin, err
	}
	if origin.Checksum, err = checksum(filepath.Join(staged, "files")); err != nil {
		return origin, err
	}
	// The note goes first, so that a copy that is half removed counts as none.
	if err := cmp.Or(writeNote(filepath.Join(staged, "origin.json"), origin), os.RemoveAll(d.at("source", "origin.json"))); err != nil {
		return origin, err
	}
	return origin, cmp.Or(os.RemoveAll(d.at("source")), os.Rename(staged, d.at("source")))
}

// checksum also refuses a link that leads out of the folder.
func checksum(dir string) (string, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return "", err
	}
	defer root.Close()
	var parts []string
	err = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		content, err := contentOf(root, name, info)
		parts = append(parts, name, (info.Mode() & (fs.ModeType | 0o100)).String(), content)
		return err
	})
	return Digest(parts...), err
}

func contentOf(root *os.Root, name string, info fs.FileInfo) (string, error) {
	if info.Mode()&fs.ModeSymlink != 0 {
		if _, err := root.Stat(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", fmt.Errorf("the link %s leads out of the module", name)
		}
		return root.Readlink(name)
	}
	file, err := root.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return string(sum.Sum(nil)), err
}

// Locate returns the folder of the source in which the CLI is to run. subdir may be a glob.
func (d Dir) Locate(program cli.Program, subdir, entrypoint string) (string, error) {
	// A leading slash means the module's top.
	subdir, entrypoint = path.Clean("./"+subdir), path.Clean("./"+entrypoint)
	if !filepath.IsLocal(subdir) || !filepath.IsLocal(entrypoint) {
		return "", errors.New("the entrypoint, and a folder after // in the address, cannot leave the module")
	}
	files := os.DirFS(d.at("source", "files"))
	matches, err := fs.Glob(files, subdir)
	if err != nil || len(matches) != 1 {
		return "", fmt.Errorf("the folder %q of the address matches %d in the module, and not one", subdir, len(matches))
	}
	folder := path.Join(matches[0], entrypoint)
	entries, err := fs.ReadDir(files, folder)
	if err != nil {
		return "", fmt.Errorf("the module has no folder %q", folder)
	}
	// With only our own files there, the plan would be to destroy everything.
	if !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return program.Reads(d.at("source", "files", folder), entry.Name()) }) {
		return "", fmt.Errorf("the folder %q of the module has no .tf file: check the address and the entrypoint", folder)
	}
	return folder, nil
}
