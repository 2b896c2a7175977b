package gocode

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/planewright/planewright/generator/internal/model"
)

// typesFile declares structs in one package.
type typesFile struct {
	*jen.File
	namespaced bool
	// shared is the import path of the types that both scopes use.
	shared string
	*comments
}

// newTypesFile takes the scope apart from the package, since ClusterProviderConfig is among the namespaced kinds.
func newTypesFile(in, shared model.Package, namespaced bool) typesFile {
	f := typesFile{newFile(in.Path, in.Version), namespaced, shared.Path, &comments{}}
	f.ImportAlias(shared.Path, "shared")
	return f
}

// Types appends the types of a kind that are particular to its scope. shared is
// the package of the others, if it has any.
func Types(dst []byte, o *model.Object, shared model.Package) ([]byte, error) {
	f := newTypesFile(o.Package, shared, o.Namespaced)
	f.declare(o.Root, rootMarkers(o)...)
	f.declareList(o.Kind)
	for _, s := range o.Root.Structs()[1:] {
		if !s.Shared {
			f.declare(s)
		}
	}
	return f.render(dst, f.File)
}

// SharedTypes appends the types of a kind that both scopes use. It appends
// nothing if there are none.
func SharedTypes(dst []byte, api *model.API) ([]byte, error) {
	f, empty := newTypesFile(api.Shared, api.Shared, false), true
	for _, s := range api.Objects[0].Root.Structs() {
		if s.Shared {
			f.declare(s)
			empty = false
		}
	}
	if empty {
		return dst, nil
	}
	return f.render(dst, f.File)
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

func (f typesFile) declare(s *model.Struct, markers ...string) {
	for _, rule := range s.Rules {
		markers = append(markers, "validation:XValidation:rule="+quote(rule.Rule)+",message="+quote(rule.Message))
	}
	for i, marker := range markers {
		markers[i] = "+kubebuilder:" + marker
	}
	f.comment(f.Group, s.Doc, markers...)
	f.Type().Id(s.Name).StructFunc(func(g *jen.Group) {
		for i := range s.Fields {
			f.field(g, &s.Fields[i])
		}
	})
	f.Line()
}

func (f typesFile) declareList(kind string) {
	f.comment(f.Group, kind+"List is a list of "+kind+" objects.", "+kubebuilder:object:root=true")
	f.Type().Id(kind+"List").Struct(
		jen.Qual(model.MetaPath, "TypeMeta").Tag(jsonTag(",inline")),
		jen.Qual(model.MetaPath, "ListMeta").Tag(jsonTag("metadata,omitzero")),
		jen.Id("Items").Index().Id(kind).Tag(jsonTag("items")),
	)
	f.Line()
}

func jsonTag(value string) map[string]string { return map[string]string{"json": value} }

func (f typesFile) field(g *jen.Group, field *model.Field) {
	var markers []string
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
	f.comment(g, field.Doc, markers...)
	line := g.Null()
	if field.GoName != "" {
		line.Id(field.GoName)
		if !field.ByValue && field.Type.Collections == "" {
			line.Op("*")
		}
	}
	f.typeName(line, field.Type)
	switch {
	case field.JSON == "":
		line.Tag(jsonTag(",inline"))
	case field.Always:
		line.Tag(jsonTag(field.JSON))
	default:
		line.Tag(jsonTag(field.JSON + ",omitzero"))
	}
}

func (f typesFile) typeName(line *jen.Statement, t model.Type) {
	for _, collection := range t.Collections {
		if collection == model.Array {
			line.Index()
		} else {
			line.Map(jen.String())
		}
	}
	var name model.GoType
	switch {
	case t.Known != nil:
		name = t.Known.In(f.namespaced)
	case t.Struct.Shared:
		name = model.GoType{Path: f.shared, Name: t.Struct.Name}
	default:
		name.Name = t.Struct.Name
	}
	if name.Path == "" {
		line.Id(name.Name)
	} else {
		line.Qual(name.Path, name.Name)
	}
}
