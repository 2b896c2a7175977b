package gocode

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/planewright/planewright/generator/internal/model"
)

// typesFile declares structs in one package.
type typesFile struct {
	in         model.Package
	namespaced bool
	// shared is the import path of the types that both scopes use.
	shared string

	// imports are those that the structs so far need.
	imports []importLine
	// fields is storage for one struct after the other.
	fields []structField
}

// Types appends the types of a kind that are particular to its scope. shared is
// the package of the others, if it has any.
func Types(dst []byte, o *model.Object, shared model.Package) []byte {
	// The scope is apart from the package, since ClusterProviderConfig is among the namespaced kinds.
	f, start := &typesFile{in: o.Package, namespaced: o.Namespaced, shared: shared.Path}, len(dst)
	dst = f.declareList(f.declare(dst, o.Root, rootMarkers(o)...), o.Kind)
	for _, s := range o.Root.Structs()[1:] {
		if !s.Shared {
			dst = f.declare(dst, s)
		}
	}
	return slices.Insert(dst, start, f.head()...)
}

// SharedTypes appends the types of a kind that both scopes use. It appends
// nothing if there are none.
func SharedTypes(dst []byte, api *model.API) []byte {
	f, start := &typesFile{in: api.Shared, shared: api.Shared.Path}, len(dst)
	for _, s := range api.Objects[0].Root.Structs() {
		if s.Shared {
			dst = f.declare(dst, s)
		}
	}
	if len(dst) == start {
		return dst
	}
	return slices.Insert(dst, start, f.head()...)
}

func (f *typesFile) head() []byte {
	slices.SortFunc(f.imports, func(a, b importLine) int { return strings.Compare(a.path, b.path) })
	return appendHead(nil, f.in.Version, f.imports)
}

func rootMarkers(o *model.Object) []string {
	scope := "Cluster"
	if o.Namespaced {
		scope = "Namespaced"
	}
	categories := make([]string, len(o.Categories))
	for i, category := range o.Categories {
		categories[i] = quote(category)
	}
	markers := []string{"object:root=true", fmt.Sprintf("resource:scope=%s,path=%s,singular=%s,categories={%s}",
		scope, quote(o.Plural), quote(o.Singular), strings.Join(categories, ","))}
	if o.Status != nil {
		markers = append(markers, "subresource:status")
	}
	if o.TerraformType != "" {
		markers = append(markers, "metadata:annotations="+quote(model.TerraformTypeAnnotation+"="+o.TerraformType))
	}
	for _, c := range o.Columns {
		markers = append(markers, "printcolumn:name="+quote(c.Name)+",type="+quote(c.Type)+",JSONPath="+quote(c.JSONPath))
	}
	return markers
}

// keepQuotes hides the pairs that gofmt makes curly quotes of in a type's comment.
var keepQuotes = strings.NewReplacer("''", `\x27\x27`, "``", `\x60\x60`)

func quote(text string) string { return keepQuotes.Replace(strconv.QuoteToASCII(text)) }

func (f *typesFile) declare(dst []byte, s *model.Struct, markers ...string) []byte {
	for _, rule := range s.Rules {
		markers = append(markers, "validation:XValidation:rule="+quote(rule.Rule)+",message="+quote(rule.Message))
	}
	for i, marker := range markers {
		markers[i] = "+kubebuilder:" + marker
	}
	f.fields = slices.Grow(f.fields[:0], len(s.Fields))
	for i := range s.Fields {
		f.fields = append(f.fields, f.field(&s.Fields[i]))
	}
	return appendStruct(dst, comment{s.Doc, markers}, s.Name, f.fields)
}

func (f *typesFile) declareList(dst []byte, kind string) []byte {
	c := comment{kind + "List is a list of " + kind + " objects.", []string{"+kubebuilder:object:root=true"}}
	return appendStruct(dst, c, kind+"List", []structField{
		{goType: f.qualifier(model.MetaPath) + "TypeMeta", json: ",inline"},
		{goType: f.qualifier(model.MetaPath) + "ListMeta", json: "metadata,omitzero"},
		{name: "Items", goType: "[]" + kind, json: "items"},
	})
}

func (f *typesFile) field(field *model.Field) structField {
	out := structField{comment: comment{field.Doc, fieldMarkers(field)}, name: field.GoName, goType: f.typeOf(field), json: field.JSON}
	if field.JSON == "" {
		out.json = ",inline"
	} else if !field.Always {
		out.json += ",omitzero"
	}
	return out
}

func fieldMarkers(field *model.Field) (markers []string) {
	// controller-gen takes a field for required if it is always written.
	if field.Required && !field.Always {
		markers = append(markers, "+required")
	} else if field.Always && !field.Required {
		markers = append(markers, "+optional")
	}
	if merge := field.Merge.Type; merge != "" && field.Type.Collections[0] == model.Array {
		markers = append(markers, "+listType="+merge)
	} else if merge != "" {
		markers = append(markers, "+mapType="+merge)
	}
	for key := range strings.FieldsFuncSeq(field.Merge.Keys, func(r rune) bool { return r == ',' }) {
		markers = append(markers, "+listMapKey="+quote(key))
	}
	if field.Default != "" {
		markers = append(markers, "+kubebuilder:default="+quote(field.Default))
	}
	return markers
}

func (f *typesFile) typeOf(field *model.Field) string {
	t, around := field.Type, ""
	if field.GoName != "" && !field.ByValue && t.Collections == "" {
		around = "*"
	}
	for _, collection := range t.Collections {
		if collection == model.Array {
			around += "[]"
		} else {
			around += "map[string]"
		}
	}
	switch {
	case t.Known != nil:
		known := t.Known.In(f.namespaced)
		return around + f.qualifier(known.Path) + known.Name
	case t.Struct.Shared:
		return around + f.qualifier(f.shared) + t.Struct.Name
	default:
		return around + t.Struct.Name
	}
}

// qualifier imports a package if need be, and returns what stands before its names.
func (f *typesFile) qualifier(importPath string) string {
	if importPath == "" || importPath == f.in.Path {
		return ""
	}
	line := importLine{aliases[importPath], importPath}
	if importPath == f.shared {
		line.alias = "shared"
	}
	if !slices.Contains(f.imports, line) {
		f.imports = append(f.imports, line)
	}
	return cmp.Or(line.alias, path.Base(importPath)) + "."
}
