package documents

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// StandardInput is the path that stands for it.
	StandardInput = "-"
	maxManifests  = 256 << 20
)

// Read returns the objects in files, folders and standard input.
func Read(paths []string, stdin io.Reader) (found []Document, faults []Fault) {
	seen := map[string]bool{}
	for _, path := range paths {
		files, err := filesIn(path)
		if err != nil {
			faults = append(faults, Fault{Place{File: path}, err.Error()})
		}
		for _, file := range files {
			if seen[filepath.Clean(file)] {
				continue
			}
			seen[filepath.Clean(file)] = true
			text, err := Text(file, stdin, maxManifests)
			if err != nil {
				faults = append(faults, Fault{Place{File: Name(file)}, err.Error()})
			}
			documents, more := Parse(Name(file), text)
			found, faults = append(found, documents...), append(faults, more...)
		}
	}
	return found, faults
}

// Name is what messages call a path.
func Name(path string) string {
	if path == StandardInput {
		return "stdin"
	}
	return path
}

// filesIn leaves out what is hidden, such as .git and the copies that editors keep.
func filesIn(path string) (files []string, _ error) {
	if info, _ := os.Stat(path); path == StandardInput || info == nil || !info.IsDir() {
		return []string{path}, nil
	}
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch hidden := name != "." && strings.HasPrefix(filepath.Base(name), "."); {
		case err != nil:
			return err
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir() && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name))):
			files = append(files, filepath.Join(path, name))
		}
		return nil
	})
	return files, err
}

// Text reads a file or standard input as UTF-8, and refuses one that is past a limit.
func Text(path string, stdin io.Reader, limit int64) ([]byte, error) {
	if path != StandardInput {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		stdin = file
	}
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(stdin, unicode.BOMOverride(transform.Nop)), limit+1))
	if int64(len(text)) > limit {
		return nil, fmt.Errorf("it is larger than %d MiB", limit>>20)
	}
	return text, err
}
