package generator

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/generator/internal/layout"
	"github.com/planewright/planewright/internal/inherited"
	"github.com/planewright/planewright/pkg/kinds"
)

// This file has what a run does only for a converted upjet configuration.

func (in *input) warnOfInherited(rules *config.Rules) {
	c := in.config
	if c.Inherited != nil && c.Inherited.Provider().RootGroup != c.RootGroup {
		published := c.Inherited.Provider().RootGroup
		in.warn(c.Where("rootGroup"), fmt.Sprintf("moves every kind from upjet's %s to %s, so no existing resource is taken over", published, c.RootGroup))
	}
	unused := maps.Clone(c.Extractors)
	var walk func(inherited.Fields)
	walk = func(fields inherited.Fields) {
		for _, f := range fields {
			if walk(f.Fields); f.Reference != nil {
				key, _ := inherited.ExtractorKey(c.Extractors, f.Reference.Extractor)
				delete(unused, key)
			}
		}
	}
	for _, rule := range rules.Resources {
		if rule.Inherited != nil {
			walk(rule.Inherited.Fields)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(unused)) {
		in.warn(c.Where("extractors", key), "no reference uses this extractor")
	}
}

// isClusterOnly reports whether namespaced kinds would be new, and would have no ProviderConfig.
func (in *input) isClusterOnly(repo string) (bool, error) {
	c := in.config
	if c.Inherited == nil || !c.Inherited.Provider().ClusterOnly || !c.HandWrittenProviderConfigs {
		return false, nil
	}
	group, tree := kinds.APIGroup(c.RootGroup, "", true), os.DirFS(repo)
	marker := regexp.MustCompile(`\+groupName="?` + regexp.QuoteMeta(group) + `"?\s`)
	_, err := fs.Stat(tree, path.Join(layout.CRDs, layout.CRDFile(group, "providerconfigs")))
	found := err == nil
	err = fs.WalkDir(tree, layout.APIs, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || path.Ext(file) != ".go" || strings.HasPrefix(entry.Name(), "zz_") {
			return err
		}
		text, err := fs.ReadFile(tree, file)
		found = found || marker.Match(text)
		return err
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, fmt.Errorf("looking for a namespaced ProviderConfig: %w", err)
	}
	if published, _ := fs.Glob(tree, path.Join(layout.CRDs, "*"+group+"_*")); !found && len(published) > 0 { // A group has no wildcard.
		in.warn(c.Where("handWrittenProviderConfigs"), "the namespaced kinds are removed, since apis has no ProviderConfig in the group "+group)
	}
	return !found, nil
}
