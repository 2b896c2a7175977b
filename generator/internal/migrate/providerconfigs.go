package migrate

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"path"
	"regexp"
	"slices"

	"github.com/planewright/planewright/generator/internal/layout"
)

// providerConfig is a package with ProviderConfig types.
type providerConfig struct {
	dir, group string
	// hasCredentials is set if the types take credentials as those of upjet's template do.
	hasCredentials bool
}

var (
	groupMarker = regexp.MustCompile(`\+groupName="?([a-z0-9.-]+)`)
	selectors   = regexp.MustCompile(`\.CommonCredentialSelectors\s+.json:",inline"`)
)

// providerConfigs returns the packages, that of the cluster scope first.
func (r *oldRepo) providerConfigs() (all []providerConfig, _ error) {
	err := r.walk(layout.APIs, func(file string) error {
		dir := path.Dir(file)
		if !isSource(file) || isGenerated(file) || slices.ContainsFunc(all, func(c providerConfig) bool { return c.dir == dir }) {
			return nil
		}
		files, err := r.goFiles(dir)
		if err != nil || declaring(files, "ProviderConfigUsage") == nil {
			return err
		}
		c := providerConfig{dir: dir}
		for _, f := range files {
			if match := groupMarker.FindSubmatch(f.text); match != nil {
				c.group = string(match[1])
			}
			c.hasCredentials = c.hasCredentials || selectors.Match(f.text)
		}
		if all = append(all, c); c.group == "" {
			return fmt.Errorf("the old repo's %s has no +groupName marker", dir)
		}
		return nil
	})
	if err == nil && len(all) == 0 {
		err = errors.New("the old repo has no ProviderConfig types under apis")
	}
	// The namespaced group is the same with an m in it.
	slices.SortStableFunc(all, func(a, b providerConfig) int { return cmp.Compare(len(a.group), len(b.group)) })
	return all, err
}

// declaring returns the file that declares a type, or nil.
func declaring(files []*goFile, name string) (found *goFile) {
	for _, f := range files {
		each(f.File, func(spec *ast.TypeSpec) {
			if spec.Name.Name == name {
				found = f
			}
		})
	}
	return found
}
