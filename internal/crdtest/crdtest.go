// Package crdtest checks CRDs and manifests with the API server's own code, in
// process, which is fast enough for thousands of them.
package crdtest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	crdvalidation "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/util/yaml"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// Parse reads a CRD, and refuses unknown and repeated keys.
func Parse(text []byte) (*extv1.CustomResourceDefinition, error) {
	var crd extv1.CustomResourceDefinition
	return &crd, yaml.UnmarshalStrict(text, &crd)
}

// Read parses a CRD's file.
func Read(file string) (*extv1.CustomResourceDefinition, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	return Parse(text)
}

// ReadDir parses a folder of CRDs, and returns them by name.
func ReadDir(dir string) (map[string]*extv1.CustomResourceDefinition, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	all := map[string]*extv1.CustomResourceDefinition{}
	for _, entry := range entries {
		crd, err := Read(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", entry.Name(), err)
		}
		all[crd.Name] = crd
	}
	return all, nil
}

// Validate returns what the API server would say against creating the CRD.
func Validate(crd *extv1.CustomResourceDefinition) error {
	defaulted := crd.DeepCopy()
	extv1.SetObjectDefaults_CustomResourceDefinition(defaulted)
	var internal apiextensions.CustomResourceDefinition
	if err := extv1.Convert_v1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(defaulted, &internal, nil); err != nil {
		return err
	}
	return crdvalidation.ValidateCustomResourceDefinition(context.Background(), &internal).ToAggregate()
}

// Admit returns what the API server would say against creating a manifest of the
// CRD's first version, with strict field validation. Its metadata is not checked.
func Admit(crd *extv1.CustomResourceDefinition, manifest []byte) error {
	var object map[string]any
	if err := yaml.UnmarshalStrict(manifest, &object); err != nil {
		return err
	}
	version := crd.Spec.Versions[0]
	if object["apiVersion"] != crd.Spec.Group+"/"+version.Name || object["kind"] != crd.Spec.Names.Kind {
		return fmt.Errorf("%s does not serve %v %v", crd.Name, object["apiVersion"], object["kind"])
	}
	var props apiextensions.JSONSchemaProps
	if err := extv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(version.Schema.OpenAPIV3Schema, &props, nil); err != nil {
		return err
	}
	structural, err := schema.NewStructural(&props)
	if err != nil {
		return err
	}
	if unknown := pruning.PruneWithOptions(object, structural, true, schema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}); len(unknown) > 0 {
		return fmt.Errorf("unknown fields: %v", unknown)
	}
	defaulting.PruneNonNullableNullsWithoutDefaults(object, structural)
	defaulting.Default(object, structural)
	validator, _, err := validation.NewSchemaValidator(&props)
	if err != nil {
		return err
	}
	faults := append(validation.ValidateCustomResource(nil, object, validator), listtype.ValidateListSetsAndMaps(nil, structural, object)...)
	if len(faults) == 0 {
		rules := cel.NewValidator(structural, true, celconfig.PerCallLimit)
		faults, _ = rules.Validate(context.Background(), nil, structural, object, nil, celconfig.RuntimeCELCostBudget)
	}
	return faults.ToAggregate()
}

// AdmitExamples checks every example of a provider repo against its CRD.
func AdmitExamples(repo string) error {
	crds, err := ReadDir(filepath.Join(repo, "package", "crds"))
	if err != nil {
		return err
	}
	byKind := map[string]*extv1.CustomResourceDefinition{}
	for _, crd := range crds {
		byKind[crd.Spec.Group+"/"+crd.Spec.Versions[0].Name+" "+crd.Spec.Names.Kind] = crd
	}
	var faults []error
	err = filepath.WalkDir(filepath.Join(repo, "examples"), func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		manifest, err := os.ReadFile(file)
		var head struct{ APIVersion, Kind string }
		if err := errors.Join(err, yaml.Unmarshal(manifest, &head)); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		if err := Admit(byKind[head.APIVersion+" "+head.Kind], manifest); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", file, err))
		}
		return nil
	})
	return errors.Join(append(faults, err)...)
}
