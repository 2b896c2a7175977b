package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

// builder makes the types of one kind. The names of nested types start with the
// kind and an underscore, which no kind has, so they cannot clash with another's.
type builder struct {
	kind string
	// otherKinds holds the kinds that can be in the same package.
	otherKinds map[string]bool
	mayShare   bool
	names      uniqueNames
	// made holds the nested types by the name of their field. Views and branches
	// that give an object the same fields use one type.
	made map[string][]*Struct
}

func newBuilder(kind string, otherKinds map[string]bool, mayShare bool) *builder {
	return &builder{kind: kind, otherKinds: otherKinds, mayShare: mayShare, names: uniqueNames{}, made: map[string][]*Struct{}}
}

// typeName returns the conventional name of a part, such as RoleSpec, unless that is a kind.
func (b *builder) typeName(part string) string {
	if name := b.kind + part; !b.otherKinds[name] {
		return name
	}
	return b.names.take(b.kind + "_" + part)
}

// view returns the type of a whole view. nodes is nil if it is free-form.
func (b *builder) view(part, doc string, nodes []*node, view kinds.View) Type {
	if nodes == nil {
		return Type{Known: FreeForm}
	}
	name := b.typeName(part)
	s := b.object(b.kind, nodes, view)
	s.Name, s.Doc = name, name+" "+doc
	return Type{Struct: s}
}

func (b *builder) object(prefix string, nodes []*node, view kinds.View) *Struct {
	s := &Struct{Fields: make([]Field, 0, len(nodes))}
	goNames := make(uniqueNames, len(nodes))
	for _, n := range nodes {
		if n.Views&view == 0 {
			continue
		}
		f := Field{GoName: goNames.take(n.goName), JSON: n.JSON, Doc: n.doc, Type: b.typeOf(prefix, n, view)}
		f.Merge = n.merge(view)
		if n.parent != nil && n.isRequired() {
			// In every view, so that they can still share the type.
			f.Doc = strings.TrimPrefix(f.Doc+"\n"+RequiredNote, "\n")
		}
		if view == kinds.AtProvider {
			s.Fields = append(s.Fields, f)
			continue
		}
		f.InExample = n.isRequired()
		if rule, required := n.requiredWhereItIs(); required && len(n.References) > 0 {
			s.Rules = append(s.Rules, rule)
		} else {
			f.Required = required
		}
		if n.published != nil {
			f.Required, f.Default = f.Required || n.publishedAsRequired(view), n.published.Default
		}
		s.Fields = append(append(s.Fields, f), referenceFields(n, goNames)...)
	}
	s.Shared = b.mayShare && !slices.ContainsFunc(s.Fields, func(f Field) bool { return f.Type.differsByScope() })
	return s
}

func (n *node) merge(view kinds.View) Merge {
	switch shape := n.Schema.Shape; {
	case n.Secret || n.Single || !shape.Kind.IsCollection():
		return Merge{}
	case n.published != nil && (view == kinds.AtProvider || n.collapsed) && n.published.Merge.Keys != "":
		return Merge{}
	case n.published != nil:
		return n.published.Merge
	case shape.Kind == schema.List || !shape.Elem.Kind.IsPrimitive():
		return Merge{}
	case shape.Kind == schema.Set:
		// With the list type set, members that another field manager wrote would survive an apply.
		return Merge{Type: "atomic"}
	default:
		return Merge{Type: "granular"}
	}
}

func referenceFields(n *node, goNames uniqueNames) []Field {
	var fields []Field
	for i, r := range n.References {
		ref := Field{GoName: goNames.take(n.referenceNames[i].ref), JSON: r.Ref, Type: Type{Known: Reference}}
		r.Kind = cmp.Or(r.Kind, "resource")
		ref.Doc = "Names the " + r.Kind + " that supplies " + n.JSON + "."
		if isSequence(n.Schema.Shape) {
			ref.Type.Collections, ref.Doc = string(Array), "Names each "+r.Kind+" that adds to "+n.JSON+"."
		}
		fields = append(fields, ref, Field{
			GoName: goNames.take(n.referenceNames[i].selector), JSON: r.Selector, Type: Type{Known: Selector},
			Doc: "Selects by label the " + r.Kind + " for " + n.JSON + ".",
		})
	}
	return fields
}

var (
	secretTypes = map[kinds.SecretForm]Type{
		kinds.SecretKey:   {Known: SecretKey},
		kinds.SecretKeys:  {Known: SecretKey, Collections: string(Array)},
		kinds.WholeSecret: {Known: WholeSecret},
	}
	leafTypes = []*Known{schema.String: String, schema.Number: Number, schema.Bool: Bool, schema.Dynamic: AnyValue, schema.Tuple: AnyValue}
)

func (b *builder) typeOf(prefix string, n *node, view kinds.View) Type {
	// upjet writes a secret collection in initProvider as if it were no secret.
	if n.Secret && (n.published == nil || view != kinds.InitProvider || n.SecretForm() == kinds.SecretKey) {
		return secretTypes[n.SecretForm()]
	}
	var t Type
	shape := n.Schema.Shape
	if n.Single {
		shape = shape.Elem
	}
	for ; shape.Kind.IsCollection(); shape = shape.Elem {
		if shape.Kind == schema.Map {
			t.Collections += string(Mapping)
		} else {
			t.Collections += string(Array)
		}
	}
	switch {
	case shape.Kind == schema.Number && n.published != nil && n.published.Integer:
		t.Known = Integer
	case shape.Kind != schema.Object:
		t.Known = leafTypes[shape.Kind]
	case n.collapsed:
		t.Known = FreeForm
	default:
		t.Struct = b.nested(fit(prefix+"_"+n.goName, maxName), n, n.viewInside(view))
	}
	return t
}

func (b *builder) nested(name string, n *node, view kinds.View) *Struct {
	s := b.object(name, n.children, view)
	for _, earlier := range b.made[n.goName] {
		if slices.EqualFunc(earlier.Fields, s.Fields, sameField(view)) && slices.Equal(earlier.Rules, s.Rules) {
			return earlier
		}
	}
	switch view {
	case kinds.AtProvider:
		name += "Observation"
	case kinds.InitProvider:
		name += "Init"
	}
	s.Name, b.made[n.goName] = b.names.take(name), append(b.made[n.goName], s)
	return s
}

// sameField ignores examples when the second field is observed, since they have no status.
func sameField(view kinds.View) func(earlier, f Field) bool {
	return func(earlier, f Field) bool {
		earlier.InExample = earlier.InExample && view != kinds.AtProvider
		return earlier == f
	}
}
