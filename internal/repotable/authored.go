package repotable

import (
	"crypto/sha256"
	"fmt"
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Scaffold has the Digest of each Go file that a new repo starts with, by its path.
type Scaffold map[string]string

// Digest covers what the compiler sees of a Go file.
func Digest(text []byte) string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, scanner.ScanComments)
	sum := sha256.New()
	for {
		switch _, kind, literal := s.Scan(); {
		case kind == token.EOF:
			return fmt.Sprintf("%.16x", sum.Sum(nil))
		case kind != token.COMMENT || strings.HasPrefix(literal, "//go:"):
			fmt.Fprintf(sum, "%s%q", kind, literal)
		}
	}
}

// AuthorsGo returns the Go files of a repo that can change what its generator or its provider
// does: those of the scaffold that were edited, and those that were added beside or below them
// or the generated ones. Tests and comments do not count. A link to a folder does.
func (s Scaffold) AuthorsGo(repo string, isGenerated func(file string) bool) (found []string, _ error) {
	tree := os.DirFS(repo)
	visit := func(file string, entry fs.DirEntry, err error) error {
		if os.IsNotExist(err) {
			return nil
		} else if err != nil {
			return err
		}
		isOwn := false
		switch name := entry.Name(); {
		case name == "testdata" || name[0] == '.' || name[0] == '_':
			// The go command passes over these.
			if entry.IsDir() {
				return fs.SkipDir
			}
		case s[file] != "":
			var text []byte
			text, err = fs.ReadFile(tree, file)
			isOwn = Digest(text) != s[file]
		case filepath.Ext(name) == ".go":
			isOwn = !strings.HasSuffix(name, "_test.go") && !isGenerated(file)
		case entry.Type() == fs.ModeSymlink:
			target, broken := fs.Stat(tree, file)
			isOwn = broken == nil && target.IsDir()
		}
		if isOwn {
			found = append(found, file)
		}
		return err
	}
	for _, top := range []string{"apis", "cmd", "config", "internal"} {
		if err := fs.WalkDir(tree, top, visit); err != nil {
			return nil, fmt.Errorf("looking for Go of the author's: %w", err)
		}
	}
	return found, nil
}
