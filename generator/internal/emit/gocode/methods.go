package gocode

import (
	"bytes"
	"slices"
	"sync"

	"github.com/dave/jennifer/jen"

	"github.com/planewright/planewright/generator/internal/model"
)

// methodSet writes the methods of one kind.
type methodSet struct {
	*jen.File
	kind string
}

// ManagedMethods appends the methods of a package's managed resources.
func ManagedMethods(dst []byte, p model.Package, kinds []string) ([]byte, error) {
	pattern, err := managedPatterns[p.Tree]()
	if err != nil {
		return nil, err
	}
	start := bytes.Index(pattern, []byte("\nfunc "))
	dst = append(dst, bytes.Replace(pattern[:start], []byte(standIn), []byte(p.Version), 1)...)
	for _, kind := range kinds {
		dst = append(dst, bytes.ReplaceAll(pattern[start:], []byte(standIn), []byte(kind))...)
	}
	return dst, nil
}

// standIn is the package's name and the kind in a pattern. The methods of all
// kinds in a scope differ in nothing else, so they are formatted only once.
const standIn = "StandIn"

var managedPatterns = map[model.Tree]func() ([]byte, error){
	model.ClusterTree: managedPattern(false), model.NamespacedTree: managedPattern(true),
}

func managedPattern(namespaced bool) func() ([]byte, error) {
	return sync.OnceValues(func() ([]byte, error) {
		m := methodSet{newFile(standIn, standIn), standIn}
		m.managed(namespaced)
		return render(nil, m.File)
	})
}

// ConfigMethods appends the methods of a package's ProviderConfig kinds and their usage.
func ConfigMethods(dst []byte, objects []*model.Object) ([]byte, error) {
	f := newFile(objects[0].Package.Path, objects[0].Package.Version)
	for _, o := range objects {
		if m := (methodSet{f, o.Kind}); o.Role == model.UsageRole {
			m.usage(o.Namespaced)
		} else {
			m.config()
		}
	}
	return render(dst, f)
}

func xp(name string) *jen.Statement { return jen.Qual(model.CrossplanePath, name) }

func pointer(to jen.Code) *jen.Statement { return jen.Op("*").Add(to) }

func member(names ...string) *jen.Statement {
	s := jen.Id("in")
	for _, name := range names {
		s.Dot(name)
	}
	return s
}

func (m methodSet) managed(namespaced bool) {
	m.deepCopy()
	m.conditions()
	m.accessors("ManagementPolicies", xp("ManagementPolicies"), "Spec")
	if namespaced {
		m.accessors("ProviderConfigReference", pointer(xp("ProviderConfigReference")), "Spec")
		m.accessors("WriteConnectionSecretToReference", pointer(xp("LocalSecretReference")), "Spec")
	} else {
		m.accessors("ProviderConfigReference", pointer(xp("Reference")), "Spec")
		m.accessors("WriteConnectionSecretToReference", pointer(xp("SecretReference")), "Spec")
		m.accessors("DeletionPolicy", xp("DeletionPolicy"), "Spec")
	}
	m.accessors("LastHandledReconcileAt", jen.String(), "Status")
	m.items("Managed")
}

func (m methodSet) config() {
	m.deepCopy()
	m.conditions()
	m.accessors("Users", jen.Int64(), "Status")
}

func (m methodSet) usage(namespaced bool) {
	m.deepCopy()
	if namespaced {
		m.accessors("ProviderConfigReference", xp("ProviderConfigReference"))
	} else {
		m.accessors("ProviderConfigReference", xp("Reference"))
	}
	m.accessors("ResourceReference", xp("TypedReference"))
	m.items("ProviderConfigUsage")
}

func (m methodSet) method(receiver, name string, parameter, result, body jen.Code) {
	m.Func().Params(jen.Id("in").Op("*").Id(receiver)).Id(name).Params(parameter).Add(result).Block(body)
	m.Line()
}

func (m methodSet) deepCopy() {
	call := func(name string, more ...jen.Code) *jen.Statement {
		return jen.Qual(model.APITypesPath, name).Call(jen.Id("in"), jen.List(more...))
	}
	for _, name := range []string{m.kind, m.kind + "List"} {
		self := pointer(jen.Id(name))
		m.method(name, "DeepCopyInto", jen.Id("out").Add(self), nil, call("CopyInto", jen.Id("out")))
		m.method(name, "DeepCopy", nil, self, jen.Return(call("Copy").Assert(self)))
		m.method(name, "DeepCopyObject", nil, jen.Qual(runtimePath, "Object"), jen.Return(call("CopyObject")))
	}
}

func (m methodSet) conditions() {
	m.method(m.kind, "GetCondition", jen.Id("t").Add(xp("ConditionType")), xp("Condition"),
		jen.Return(member("Status", "GetCondition").Call(jen.Id("t"))))
	m.method(m.kind, "SetConditions", jen.Id("c").Op("...").Add(xp("Condition")), nil,
		member("Status", "SetConditions").Call(jen.Id("c").Op("...")))
}

// accessors writes the getter and setter of a field, which is in the object itself or in one of its parts.
func (m methodSet) accessors(name string, fieldType jen.Code, part ...string) {
	path := slices.Concat(part, []string{name})
	m.method(m.kind, "Get"+name, nil, fieldType, jen.Return(member(path...)))
	m.method(m.kind, "Set"+name, jen.Id("v").Add(fieldType), nil, member(path...).Op("=").Id("v"))
}

func (m methodSet) items(itemInterface string) {
	item := jen.Qual(resourcePath, itemInterface)
	m.method(m.kind+"List", "GetItems", nil, jen.Index().Add(item),
		jen.Return(jen.Qual(model.APITypesPath, "Pointers").Types(item).Call(member("Items"))))
}

// Register appends a package's comment, and the function that adds its kinds to a scheme.
func Register(dst []byte, p model.Package, kinds []string) ([]byte, error) {
	f := newFile(p.Path, p.Version)
	f.PackageComment("Package " + p.Version + " holds the kinds of " + p.APIGroup + ".")
	f.PackageComment("+groupName=" + quote(p.APIGroup))
	f.Comment("SchemeGroupVersion is the API group and version of the package's kinds.")
	f.Var().Id("SchemeGroupVersion").Op("=").Qual(schemaPath, "GroupVersion").Values(
		jen.Id("Group").Op(":").Lit(p.APIGroup), jen.Id("Version").Op(":").Lit(p.Version))
	arguments := []jen.Code{jen.List(jen.Id("scheme"), jen.Id("SchemeGroupVersion"))}
	for _, kind := range kinds {
		arguments = append(arguments, jen.List(jen.New(jen.Id(kind)), jen.New(jen.Id(kind+"List"))))
	}
	f.Comment("AddToScheme registers the package's kinds.")
	f.Func().Id("AddToScheme").Params(jen.Id("scheme").Op("*").Qual(runtimePath, "Scheme")).Error().Block(
		jen.Qual(model.APITypesPath, "Register").Add(onePerLine("(", ")", arguments...)),
		jen.Return(jen.Nil()),
	)
	return render(dst, f)
}
