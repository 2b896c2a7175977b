// Package frozen keeps the API versions that a kind had before its current one.
//
// The schema of such a version is the CRD in which it was published, be it ours or
// upjet's. It is kept under config/frozen, and never changes again.
package frozen

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/generator/internal/apidiff"
	"github.com/planewright/planewright/generator/internal/layout"
	"github.com/planewright/planewright/generator/internal/model"
)

// Versions are the earlier versions of a kind in one scope, the oldest first.
type Versions struct {
	model.Earlier
	// Size is what they take of the CRD, as JSON.
	Size int
	// ToFreeze holds, by path, the files to add for versions that only the last run's CRD has.
	ToFreeze map[string][]byte

	rules   []config.EarlierVersion
	schemas []extv1.CustomResourceDefinitionVersion
}

// Load finds the earlier versions of the kind that has a package and a CRD's file name.
func Load(repo string, rules []config.EarlierVersion, in model.Package, crdFile string) (*Versions, error) {
	v, names := &Versions{ToFreeze: map[string][]byte{}}, []string{in.Version}
	var errs []error
	for _, rule := range rules {
		if rule.Scope != "" && rule.Scope != string(in.Tree) {
			continue
		}
		schema, err := v.find(os.DirFS(repo), rule.Version, crdFile)
		switch {
		case slices.Contains(names, rule.Version):
			err = fmt.Errorf("%s is there twice, or is the current version too; raise version", rule.Version)
		case rule.Storage && v.Stored:
			err = errors.New("only one version can have storage")
		case err == nil:
			schema.Served, schema.Storage = !rule.Unserved, rule.Storage
			if rule.Deprecated != "" {
				schema.Deprecated, schema.DeprecationWarning = true, &rule.Deprecated
			}
			v.rules, v.schemas, v.Stored = append(v.rules, rule), append(v.schemas, schema), v.Stored || rule.Storage
		}
		names, errs = append(names, rule.Version), append(errs, err)
	}
	if err := errors.Join(errs...); err != nil || len(v.schemas) == 0 {
		return v, err
	}
	return v, v.render()
}

func (v *Versions) find(repo fs.FS, version, crdFile string) (extv1.CustomResourceDefinitionVersion, error) {
	own, last := path.Join(layout.Frozen, version, crdFile), path.Join(layout.CRDs, crdFile)
	others, _ := fs.Glob(repo, path.Join(layout.Frozen, "*", crdFile)) // The pattern is well formed.
	for _, file := range slices.Concat([]string{own}, others, []string{last}) {
		crd, err := read(repo, file)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return extv1.CustomResourceDefinitionVersion{}, fmt.Errorf("%s: %w", file, err)
		}
		for _, found := range crd.Spec.Versions {
			if found.Name != version || found.Schema == nil || found.Schema.OpenAPIV3Schema == nil {
				continue
			}
			if file == last {
				crd.Spec.Versions, crd.Spec.Conversion = []extv1.CustomResourceDefinitionVersion{found}, nil
				v.ToFreeze[own], err = yaml.Marshal(map[string]any{"apiVersion": crd.APIVersion, "kind": crd.Kind, "metadata": crd.ObjectMeta, "spec": crd.Spec})
			}
			return found, err
		}
	}
	return extv1.CustomResourceDefinitionVersion{}, fmt.Errorf("no CRD in the repo has %s; put the one in which it was published at %s, or give the version a scope", version, own)
}

func read(repo fs.FS, file string) (crd extv1.CustomResourceDefinition, err error) {
	text, err := fs.ReadFile(repo, file)
	if err == nil {
		text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	}
	if err == nil {
		err = yaml.Unmarshal(text, &crd)
	}
	return crd, err
}

// render gives up the descriptions, and then the versions, where they would crowd the current one out.
func (v *Versions) render() error {
	text, err := json.Marshal(v.schemas)
	if err == nil && len(text) > model.MaxCRDSize/2 {
		for _, version := range v.schemas {
			dropDescriptions(version.Schema.OpenAPIV3Schema)
		}
		text, err = json.Marshal(v.schemas)
	}
	if v.Size = len(text); err == nil && v.Size > model.MaxCRDSize*9/10 {
		err = fmt.Errorf("they take %d of the %d bytes that a CRD can have; serve fewer", v.Size, model.MaxCRDSize)
	}
	if err == nil {
		text, err = yaml.JSONToYAML(text)
	}
	v.Versions = string(text)
	return err
}

func dropDescriptions(p *extv1.JSONSchemaProps) {
	p.Description = ""
	for name, field := range p.Properties {
		dropDescriptions(&field)
		p.Properties[name] = field
	}
	if inner := apidiff.Members(p); inner != nil {
		dropDescriptions(inner)
	}
}
