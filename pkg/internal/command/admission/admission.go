// Package admission works out what the API server would make of an apply, with the server's own
// code. A dry run on the server would need the right to write.
package admission

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	metavalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// Fault is something that the API server would refuse.
type Fault struct {
	// Path is the field's, and Message begins with it.
	Path, Message string
}

// Convert returns an object in another version of its kind.
type Convert func(object *unstructured.Unstructured, apiVersion string) (*unstructured.Unstructured, error)

// Kind is one version of a custom resource.
type Kind struct {
	namespaced bool
	structural *structuralschema.Structural
	types      validation.SchemaValidator
	rules      *cel.Validator
	owners     *managedfields.FieldManager
}

// NewKind fails if the CRD does not serve the version.
func NewKind(crd *extv1.CustomResourceDefinition, version string, convert Convert) (*Kind, error) {
	k, all := &Kind{namespaced: crd.Spec.Scope == extv1.NamespaceScoped}, map[string]*structuralschema.Structural{}
	var served []string
	for _, v := range crd.Spec.Versions {
		var props apiextensions.JSONSchemaProps
		err := extv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(v.Schema.OpenAPIV3Schema, &props, nil)
		if err == nil {
			all[v.Name], err = structuralschema.NewStructural(&props)
		}
		if err == nil && v.Name == version {
			k.types, _, err = validation.NewSchemaValidator(&props)
		}
		if err != nil {
			return nil, fmt.Errorf("the schema of the CRD %s: %w", crd.Name, err)
		} else if v.Served {
			served = append(served, v.Name)
		}
	}
	if !slices.Contains(served, version) {
		return nil, fmt.Errorf("the cluster has no version %s of this kind, only %s", version, strings.Join(served, ", "))
	}
	k.structural, k.rules = all[version], cel.NewValidator(all[version], true, celconfig.PerCallLimit)
	var err error
	k.owners, err = newFieldManager(schema.GroupVersionKind{Group: crd.Spec.Group, Version: version, Kind: crd.Spec.Names.Kind}, all, convert)
	return k, err
}

// Apply returns the object that applying a manifest would store. live is nil if there is none, and manager empty if it is not known.
// Beside faults it returns the object too, if that is whole enough to find more.
func (k *Kind) Apply(ctx context.Context, live, manifest *unstructured.Unstructured, manager string) (_ *unstructured.Unstructured, faults []Fault) {
	given, unknown, err := k.prune(manifest)
	if err != nil {
		return nil, []Fault{{"metadata", "metadata: " + err.Error()}}
	}
	for _, path := range unknown {
		faults = append(faults, Fault{path, path + ": there is no such field"})
	}
	merged, mergeErr := k.merge(live, given, manager)
	if mergeErr != nil {
		// Validation names the cause in a better way.
		merged = given
	}
	defaulting.PruneNonNullableNullsWithoutDefaults(merged.Object, k.structural)
	defaulting.Default(merged.Object, k.structural)
	stamp(merged, live)
	broken := slices.Concat(validation.ValidateCustomResource(nil, merged.Object, k.types), listtype.ValidateListSetsAndMaps(nil, k.structural, merged.Object))
	if faults = append(faults, faultsOf(broken)...); len(broken) == 0 && mergeErr != nil {
		faults = append(faults, Fault{Message: "it cannot be applied: " + mergeErr.Error()})
	}
	metadata := merged.DeepCopy()
	metadata.SetOwnerReferences(nil) // Those of a rendered composition have no UID yet.
	faults = append(faults, faultsOf(metavalidation.ValidateObjectMetaAccessor(metadata, k.namespaced, metavalidation.NameIsDNSSubdomain, field.NewPath("metadata")))...)
	if mergeErr != nil || slices.ContainsFunc(broken, func(e *field.Error) bool { return e.Type != field.ErrorTypeNotSupported }) {
		return nil, faults
	}
	var old any
	if live != nil {
		old = live.Object
	}
	unmet, _ := k.rules.Validate(ctx, nil, k.structural, merged.Object, old, celconfig.RuntimeCELCostBudget)
	for _, e := range unmet {
		faults = append(faults, Fault{e.Field, e.Detail})
	}
	if len(unmet) > 0 || len(broken) > 0 {
		// The Terraform provider would say the same.
		return nil, faults
	}
	return merged, faults
}

// prune returns what counts of a manifest, and the paths that the kind lacks.
func (k *Kind) prune(manifest *unstructured.Unstructured) (*unstructured.Unstructured, []string, error) {
	given := manifest.DeepCopy()
	delete(given.Object, "status")
	m, _, unknown, err := objectmeta.GetObjectMetaWithOptions(given.Object, objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true})
	if err != nil {
		return nil, nil, err
	}
	err = objectmeta.SetObjectMeta(given.Object, &metav1.ObjectMeta{
		Name: m.Name, Namespace: m.Namespace, Labels: m.Labels, Annotations: m.Annotations, OwnerReferences: m.OwnerReferences, Finalizers: m.Finalizers,
	})
	return given, append(unknown, pruning.PruneWithOptions(given.Object, k.structural, true, structuralschema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})...), err
}

// stamp sets what the API server does.
func stamp(object, live *unstructured.Unstructured) {
	if live == nil {
		object.SetUID(uuid.NewUUID())
		object.SetCreationTimestamp(metav1.Now())
		object.SetGeneration(1)
	} else if !reflect.DeepEqual(object.Object["spec"], live.Object["spec"]) {
		object.SetGeneration(live.GetGeneration() + 1)
	}
}

func faultsOf(errs field.ErrorList) (faults []Fault) {
	for _, e := range errs {
		faults = append(faults, Fault{e.Field, e.Error()})
	}
	return faults
}
