package model

import "github.com/planewright/planewright/internal/inherited"

// GoType names a Go type. Path is empty for a predeclared one.
type GoType struct{ Path, Name string }

// Known is a type that is not generated, in each scope.
type Known struct{ Cluster, Namespaced GoType }

// In returns the type for objects of one scope.
func (k *Known) In(namespaced bool) GoType {
	if namespaced {
		return k.Namespaced
	}
	return k.Cluster
}

// The packages of the known types.
const (
	CrossplanePath = "github.com/crossplane/crossplane/apis/v2/core/v2"
	MetaPath       = "k8s.io/apimachinery/pkg/apis/meta/v1"
	ExtensionsPath = "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	APITypesPath   = "github.com/planewright/planewright/pkg/apitypes"
)

func known(path, name string) *Known { return &Known{GoType{path, name}, GoType{path, name}} }

func crossplane(cluster, namespaced string) *Known {
	return &Known{GoType{CrossplanePath, cluster}, GoType{CrossplanePath, namespaced}}
}

// The known types.
var (
	String      = known("", "string")
	Bool        = known("", "bool")
	Integer     = known("", "int64")
	Number      = known(APITypesPath, "Number")
	AnyValue    = known(ExtensionsPath, "JSON")
	FreeForm    = known(APITypesPath, "Object")
	Credentials = known(APITypesPath, "Credentials")
	TypeMeta    = known(MetaPath, "TypeMeta")
	ObjectMeta  = known(MetaPath, "ObjectMeta")

	SecretKey     = crossplane("SecretKeySelector", "LocalSecretKeySelector")
	WholeSecret   = crossplane("SecretReference", "LocalSecretReference")
	Reference     = crossplane("Reference", "NamespacedReference")
	Selector      = crossplane("Selector", "NamespacedSelector")
	ManagedSpec   = crossplane("ClusterManagedResourceSpec", "ManagedResourceSpec")
	ManagedStatus = known(CrossplanePath, "ManagedResourceStatus")
	ConfigStatus  = known(CrossplanePath, "ProviderConfigStatus")
	ConfigUsage   = crossplane("ProviderConfigUsage", "TypedProviderConfigUsage")

	// Imported are those whose schema comes from their own source.
	Imported = []*Known{
		Number, AnyValue, FreeForm, Credentials, TypeMeta, ObjectMeta,
		SecretKey, WholeSecret, Reference, Selector, ManagedSpec, ManagedStatus, ConfigStatus, ConfigUsage,
	}
)

// The letters of Type.Collections.
const (
	Array   = 'a'
	Mapping = 'm'
)

// Type is a Known type or a Struct, inside any number of collections.
type Type struct {
	// Collections has a letter for each, from the outside in.
	Collections string
	Known       *Known
	Struct      *Struct
}

func (t Type) differsByScope() bool {
	if t.Known != nil {
		return t.Known.Cluster != t.Known.Namespaced
	}
	return !t.Struct.Shared
}

// Struct is a generated Go struct, and an object in a CRD.
type Struct struct {
	Name string
	// Doc is one line, or empty.
	Doc    string
	Fields []Field
	Rules  []Rule
	// Shared is set when both scopes use the one type.
	Shared bool
}

// Rule is a validation in CEL.
type Rule struct{ Rule, Message string }

// Field is a member of a Struct.
type Field struct {
	// GoName is empty for an embedded type, and JSON too if that is inlined.
	GoName, JSON string
	Doc          string
	Type         Type
	// ByValue is set for a field that is no pointer, though it is no collection.
	ByValue bool
	// Always is set for a field that is written also when it is zero.
	Always bool
	// Required is what the CRD's schema says.
	Required bool
	// InExample is set for a field that an example must give.
	InExample bool
	// Merge is how server-side apply treats a collection.
	Merge Merge
	// Default is that of a string, or empty.
	Default string
}

// Merge is a list type or a map type, and the keys that the list type map needs.
type Merge = inherited.Merge

// Role is the part that a kind plays in Crossplane.
type Role uint8

// The roles of a kind.
const (
	ManagedRole Role = iota
	ConfigRole
	UsageRole
)

// Column is a column of kubectl get.
type Column struct{ Name, Type, JSONPath string }

// TerraformTypeAnnotation is on the CRD of each managed resource.
const TerraformTypeAnnotation = "planewright.io/terraform-type"

// Object is a kind in one scope: a CRD, and a root type in Go.
type Object struct {
	Role                   Role
	Kind, Plural, Singular string
	Package                Package
	Namespaced             bool
	// TerraformType is empty for the ProviderConfig kinds.
	TerraformType string
	Categories    []string
	Columns       []Column
	// Root is the type of the whole object. Spec and Status are nil for a usage.
	Root, Spec, Status *Struct
}

// Earlier is the part of a CRD that the versions before the current one add.
type Earlier struct {
	// Versions is the YAML of their items in spec.versions.
	Versions string
	// Stored is set if one of them is the storage version.
	Stored bool
}

// Structs returns s and every Struct inside it, each once, outer ones first.
func (s *Struct) Structs() []*Struct {
	var all []*Struct
	seen := map[*Struct]bool{}
	var visit func(*Struct)
	visit = func(s *Struct) {
		if s == nil || seen[s] {
			return
		}
		seen[s], all = true, append(all, s)
		for i := range s.Fields {
			visit(s.Fields[i].Type.Struct)
		}
	}
	visit(s)
	return all
}
