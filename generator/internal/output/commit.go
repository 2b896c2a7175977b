package output

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

func (c *Change) stale(dir string) (files []string, err error) {
	if !c.Has(dir) {
		return nil, nil
	}
	tree := os.DirFS(c.root)
	err = fs.WalkDir(tree, dir, func(file string, entry fs.DirEntry, err error) error {
		if _, current := c.files[file]; err != nil || current || !entry.Type().IsRegular() {
			return err
		}
		start, err := readStart(tree, file)
		if c.tool.made(file, asWritten(start)) {
			files = append(files, file)
		}
		return err
	})
	return files, err
}

// Made reports whether a file in a folder is one of the tool's.
func (t Tool) Made(root, file string) bool {
	start, err := readStart(os.DirFS(root), file)
	return err == nil && t.made(file, start)
}

// Edited reports whether one of the tool's files was changed since it was written.
func (t Tool) Edited(root, file string) bool {
	text, err := fs.ReadFile(os.DirFS(root), file)
	return err == nil && t.made(file, text) && !t.intact(file, asWritten(text))
}

func readStart(tree fs.FS, file string) ([]byte, error) {
	f, err := tree.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, maxHeader))
}

func (c *Change) apply(stale []string) error {
	if err := moveInto(c.stage, c.root); err != nil {
		return err
	}
	for _, file := range stale {
		if err := os.Remove(c.target(file)); err != nil {
			return err
		}
		// Only an empty folder can be removed.
		for dir := path.Dir(file); dir != "." && isDir(c.target(dir)) && os.Remove(c.target(dir)) == nil; {
			dir = path.Dir(dir)
		}
	}
	return nil
}

// isDir is false for a link to a folder, which is the author's.
func isDir(file string) bool {
	info, err := os.Lstat(file)
	return err == nil && info.IsDir()
}

// moveInto moves a new folder whole, and the files of any other one by one.
func moveInto(from, to string) error {
	entries, err := os.ReadDir(from)
	for _, entry := range entries {
		source, target := filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())
		if entry.IsDir() && !isAbsent(target) {
			err = errors.Join(err, moveInto(source, target))
		} else {
			err = errors.Join(err, os.Rename(source, target))
		}
	}
	return err
}
