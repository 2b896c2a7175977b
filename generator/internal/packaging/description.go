package packaging

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	constraints "github.com/Masterminds/semver/v3"
	metav1 "github.com/crossplane/crossplane/apis/v2/pkg/meta/v1"
	"github.com/google/go-containerregistry/pkg/name"
	"golang.org/x/mod/semver"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/generator/internal/layout"
	"github.com/planewright/planewright/generator/internal/model"
	"github.com/planewright/planewright/pkg/kinds"
)

const (
	// maxDescription is where Crossplane stops reading a package.yaml.
	maxDescription = 200 << 20
	familyLabel    = "pkg.crossplane.io/provider-family"
	safeStart      = "safe-start"
)

// xpkg is one package.
type xpkg struct {
	name string
	tag  name.Tag
	// main is the folder of its program in the repo, and member its name in a family.
	main, member string
	// meta is the YAML of its Provider, and crds are files.
	meta []byte
	crds []string
}

// description is package.yaml.
func (p *xpkg) description() entry {
	parts := []part{{text: p.meta}}
	for _, file := range p.crds {
		parts = append(parts, part{text: []byte("\n---\n")}, part{file: file})
	}
	return entry{path: "package.yaml", mode: 0o644, parts: parts}
}

// packages returns the one package of a provider, or those of its family.
func (b *builder) packages() ([]*xpkg, error) {
	meta, err := readMeta(filepath.Join(b.Repo, layout.PackageMeta))
	if err != nil {
		return nil, err
	}
	tag, err := name.NewTag(cmp.Or(b.Tag, meta.GetName()))
	if err != nil {
		return nil, fmt.Errorf("--tag: %w", err)
	}
	entries, err := os.ReadDir(filepath.Join(b.Repo, layout.CRDs))
	if err != nil {
		return nil, fmt.Errorf("reading the CRDs: %w", err)
	}
	whole := &xpkg{name: meta.GetName(), tag: tag, main: layout.Provider}
	for _, entry := range entries {
		if extension := filepath.Ext(entry.Name()); extension == ".yaml" || extension == ".yml" {
			file := filepath.Join(b.Repo, layout.CRDs, entry.Name())
			if text, err := os.ReadFile(file); err != nil || !bytes.Contains(text, []byte("CustomResourceDefinition")) {
				return nil, cmp.Or(err, fmt.Errorf("%s is no CustomResourceDefinition, and Crossplane would refuse it; move it out of that folder", file))
			}
			whole.crds = append(whole.crds, file)
		}
	}
	packages := []*xpkg{whole}
	if b.Workspace {
		whole.main = "."
	}
	if !b.Workspace && b.Provider.Family {
		packages, err = b.family(whole, meta)
	} else {
		whole.meta, err = yaml.Marshal(meta.Object)
	}
	if err != nil {
		return nil, err
	}
	return b.selected(packages)
}

func readMeta(file string) (*unstructured.Unstructured, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("reading the package's description: %w", err)
	}
	meta := &unstructured.Unstructured{}
	if err := yaml.UnmarshalStrict(text, &meta.Object); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if meta.GroupVersionKind() != metav1.ProviderGroupVersionKind || meta.GetName() == "" {
		return nil, fmt.Errorf("%s must be a Provider of meta.pkg.crossplane.io/v1, with a name", file)
	}
	var typed metav1.Provider
	if err = runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(meta.Object, &typed, true); err == nil && typed.Spec.Crossplane != nil {
		_, err = constraints.NewConstraint(typed.Spec.Crossplane.Version)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	capabilities, _, err := unstructured.NestedStringSlice(meta.Object, "spec", "capabilities")
	if err == nil && !slices.Contains(capabilities, safeStart) {
		err = unstructured.SetNestedStringSlice(meta.Object, append(capabilities, safeStart), "spec", "capabilities")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return meta, nil
}

// family splits a provider by API group. What is in no group goes to the first package, on which the others depend.
func (b *builder) family(whole *xpkg, meta *unstructured.Unstructured) ([]*xpkg, error) {
	if _, err := name.NewTag(b.Tag, name.StrictValidation); err != nil || !semver.IsValid(whole.tag.TagStr()) || path.Base(whole.tag.RepositoryStr()) != whole.name {
		return nil, errors.New("the members of a family name each other, so --tag must give a registry and a version around the name, as in registry.example.org/org/" + whole.name + ":v1.2.0")
	}
	member := func(packageName, dir string) *xpkg {
		repository := whole.tag.Repo(path.Join(path.Dir(whole.tag.RepositoryStr()), packageName))
		return &xpkg{name: packageName, tag: repository.Tag(whole.tag.TagStr()), main: path.Join(layout.Family, dir), member: dir}
	}
	provider := b.Provider
	configs, byGroup, byFile := member("provider-family-"+provider.Name, layout.ConfigMember), map[string]*xpkg{}, map[string]*xpkg{}
	for _, k := range provider.Kinds {
		short := strings.TrimSuffix(strings.TrimSuffix(k.Group, provider.RootGroup), ".")
		if byGroup[short] == nil {
			dir := model.GroupDir(short, provider.Name)
			byGroup[short] = member(whole.name+"-"+cmp.Or(short, "root"), dir)
		}
		for _, namespaced := range []bool{false, true} {
			byFile[layout.CRDFile(kinds.APIGroup(provider.RootGroup, short, namespaced), k.Plural)] = byGroup[short]
		}
	}
	for _, file := range whole.crds {
		owner := cmp.Or(byFile[filepath.Base(file)], configs)
		owner.crds = append(owner.crds, file)
	}
	members := []*xpkg{configs}
	for _, short := range slices.Sorted(maps.Keys(byGroup)) {
		if slices.ContainsFunc(members, func(p *xpkg) bool { return p.name == byGroup[short].name }) {
			return nil, fmt.Errorf("two groups would be the package %s; rename the group %s", byGroup[short].name, short)
		}
		members = append(members, byGroup[short])
	}
	for _, p := range members {
		if err := p.join(configs, meta.DeepCopy()); err != nil {
			return nil, fmt.Errorf("%s: %w", layout.PackageMeta, err)
		}
	}
	return members, nil
}

func (p *xpkg) join(configs *xpkg, meta *unstructured.Unstructured) error {
	meta.SetName(p.name)
	err := unstructured.SetNestedField(meta.Object, configs.name, "metadata", "labels", familyLabel)
	if err == nil && p != configs {
		var dependencies []any
		if dependencies, _, err = unstructured.NestedSlice(meta.Object, "spec", "dependsOn"); err == nil {
			dependency := map[string]any{"provider": configs.tag.Context().Name(), "version": ">=" + configs.tag.TagStr()}
			err = unstructured.SetNestedSlice(meta.Object, append(dependencies, dependency), "spec", "dependsOn")
		}
	}
	if err == nil {
		p.meta, err = yaml.Marshal(meta.Object)
	}
	return err
}

// selected keeps the packages that were asked for, and refuses one that Crossplane could not read.
func (b *builder) selected(all []*xpkg) ([]*xpkg, error) {
	var names []string
	var kept []*xpkg
	for _, p := range all {
		if names = append(names, p.name); len(b.Members) > 0 && !slices.Contains(b.Members, p.name) {
			continue
		}
		size, err := p.description().size()
		if err != nil {
			return nil, err
		}
		if size > maxDescription {
			return nil, fmt.Errorf("the CRDs of %s take %d MiB, and Crossplane reads %d; set family: true, or include fewer resources", p.name, size>>20, maxDescription>>20)
		}
		kept = append(kept, p)
	}
	for _, wanted := range b.Members {
		if !slices.Contains(names, wanted) {
			return nil, fmt.Errorf("--member %s is none of %s", wanted, strings.Join(names, ", "))
		}
	}
	return kept, nil
}
