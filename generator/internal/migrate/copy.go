package migrate

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/generator/internal/emit/gocode"
	"github.com/planewright/planewright/generator/internal/layout"
)

// methodFiles gives the files that angryjet wrote for the ProviderConfigs the names that they have as the author's.
var methodFiles = map[string]string{
	"zz_generated.pc.go": "config_methods.go", "zz_generated.pcu.go": "usage_methods.go", "zz_generated.pculist.go": "usage_list_methods.go",
}

var generatedNotice = regexp.MustCompile(`(?m)^// Code generated .* DO NOT EDIT\.\r?\n`)

// newPath returns where a file or a folder of the old repo goes.
func newPath(file string) string {
	if rest, found := strings.CutPrefix(file+"/", oldConfig+"/"); found {
		return path.Join(copiedConfig, rest)
	} else if name := methodFiles[path.Base(file)]; name != "" {
		return path.Join(path.Dir(file), name)
	}
	return file
}

// copier copies packages, and those of the old repo that they import.
type copier struct {
	*Migration
	configs []providerConfig
	// done has the folders so far.
	done []string
}

// copyAll copies the configuration and the ProviderConfigs, and returns the extractors that they define and use.
func (m *Migration) copyAll(configs []providerConfig) ([]extractor, error) {
	c := &copier{Migration: m, configs: configs}
	err := m.old.walk(oldConfig, func(file string) error {
		if path.Ext(file) != ".go" {
			return m.copyFile(file, newPath(file))
		}
		return nil
	})
	if err = errors.Join(err, c.copyPackage(oldConfig)); err != nil {
		return nil, err
	}
	var own []extractor
	for _, e := range m.old.extractorsIn(c.done) {
		if c.canCopy(e.dir) {
			own, err = append(own, e), errors.Join(err, c.copyPackage(e.dir))
		}
	}
	for _, config := range configs {
		err = errors.Join(err, c.copyPackage(config.dir))
	}
	return own, err
}

// canCopy is false for the packages of upjet's generated code.
func (c *copier) canCopy(dir string) bool {
	return slices.ContainsFunc(c.configs, func(config providerConfig) bool { return config.dir == dir }) ||
		(!strings.HasPrefix(dir+"/", layout.APIs+"/") && !strings.HasPrefix(dir+"/", oldControllers+"/"))
}

func (c *copier) copyPackage(dir string) error {
	if slices.Contains(c.done, dir) {
		return nil
	} else if slices.Contains([]string{gocode.SetupDir, gocode.TableDir, gocode.BaseDir, path.Dir(upstreamFile)}, dir) {
		return fmt.Errorf("the old repo's %s is needed, and Planewright has a package of that name; rename it first", dir)
	}
	c.done = append(c.done, dir)
	files, err := c.old.goFiles(dir)
	for _, f := range files {
		err = errors.Join(err, c.copyGo(f))
	}
	others, _ := fs.ReadDir(c.old.tree, dir) // goFiles has reported the error.
	for _, entry := range others {
		if file := path.Join(dir, entry.Name()); !entry.IsDir() && path.Ext(file) != ".go" {
			err = errors.Join(err, c.copyFile(file, newPath(file)))
		}
	}
	return err
}

func (c *copier) copyGo(f *goFile) error {
	text, to := f.text, newPath(f.path)
	if methodFiles[path.Base(f.path)] != "" {
		text = generatedNotice.ReplaceAll(text, nil)
	}
	text, err := withMovedImports(f.path, text, c.old.module())
	c.files[to] = text
	for _, spec := range f.Imports {
		if dir, isOwn := c.old.folderOf(pathOf(spec)); isOwn && c.canCopy(dir) {
			err = errors.Join(err, c.copyPackage(dir))
		} else if isOwn {
			c.Blocking = append(c.Blocking, Edit{to, lineOf(text, spec.Path.Value),
				"remove what needs upjet's generated " + dir + ". Versions are converted from their schemas, and other code reaches fields by their paths"})
		}
	}
	return err
}

// lineOf returns the first line that has some text, or zero.
func lineOf(text []byte, part string) int {
	before, _, found := bytes.Cut(text, []byte(part))
	if !found {
		return 0
	}
	return bytes.Count(before, []byte("\n")) + 1
}

func (m *Migration) copyFile(from, to string) (err error) {
	if m.files[to], err = fs.ReadFile(m.old.tree, from); err != nil {
		return fmt.Errorf("reading the old repo: %w", err)
	}
	return nil
}

// copyPublished keeps the licence, the package's description, and the CRDs that have earlier versions.
func (m *Migration) copyPublished() error {
	for _, file := range []string{"LICENSE", "NOTICE", layout.PackageMeta} {
		if _, err := fs.Stat(m.old.tree, file); err == nil {
			if err := m.copyFile(file, file); err != nil {
				return err
			}
		}
	}
	found := false
	err := m.old.walk(layout.CRDs, func(file string) error {
		if path.Ext(file) != ".yaml" {
			return nil
		}
		var crd extv1.CustomResourceDefinition
		text, err := fs.ReadFile(m.old.tree, file)
		if err == nil {
			err = yaml.Unmarshal(text, &crd)
		}
		if err != nil {
			return fmt.Errorf("reading the old repo's %s: %w", file, err)
		}
		if found = true; len(crd.Spec.Versions) > 1 {
			m.files[path.Join(layout.Frozen, "upjet", layout.CRDFile(crd.Spec.Group, crd.Spec.Names.Plural))] = text
		}
		return nil
	})
	if err == nil && !found {
		return fmt.Errorf("%s has no CRDs in %s to compare with; run `make generate` there first", m.Old, layout.CRDs)
	}
	return err
}
