package kinds

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/internal/inherited"
	"github.com/planewright/planewright/pkg/schema"
)

// The stored form holds the schema and its form in a manifest in one tree, without
// descriptions.

type storedDefinition struct {
	TerraformType   string           `json:"terraformType"`
	DataSource      bool             `json:"dataSource,omitempty"`
	SchemaVersion   int64            `json:"schemaVersion"`
	Behaviour       config.Behaviour `json:"behaviour,omitzero"`
	Inherited       *storedInherited `json:"inherited,omitempty"`
	IdentityVersion int64            `json:"identityVersion,omitempty"`
	Identity        []storedField    `json:"identity,omitzero"`
	Lookup          []storedField    `json:"lookup,omitzero"`
	Fields          []storedField    `json:"fields"`
	Added           []storedField    `json:"added,omitzero"`
}

// storedInherited holds the part of a config.Behaviour that has no YAML form. Only
// converted kinds had it at first, so it means IgnoreUnknownFields unless it is Strict.
type storedInherited struct {
	inherited.Behaviour
	Strict bool `json:"strict,omitempty"`
}

func (s *storedDefinition) storeBehaviour(d *Definition) {
	b := d.Behaviour
	if b.NamedByMetadata || b.ReadByID || b.KnownID || b.FindsExisting || len(b.NoLateInit) > 0 || b.IgnoreUnknownFields {
		rules := inherited.Behaviour{NamedByMetadata: b.NamedByMetadata, ReadByID: b.ReadByID, KnownID: b.KnownID, NoLateInit: b.NoLateInit, FindsExisting: b.FindsExisting}
		s.Inherited = &storedInherited{Behaviour: rules, Strict: !b.IgnoreUnknownFields}
	} else if d.Inherited != nil {
		s.Inherited = &storedInherited{Behaviour: *d.Inherited}
	}
	// Left in, they would make omitzero write an empty object.
	b.NamedByMetadata, b.ReadByID, b.KnownID, b.NoLateInit, b.IgnoreUnknownFields = false, false, false, nil, false
	b.FindsExisting = false
	s.Behaviour = b
}

func (s *storedInherited) load(d *Definition) {
	b := &d.Behaviour
	b.NamedByMetadata, b.ReadByID, b.KnownID, b.NoLateInit = s.NamedByMetadata, s.ReadByID, s.KnownID, s.NoLateInit
	b.FindsExisting = s.FindsExisting
	if !s.Strict {
		b.IgnoreUnknownFields, d.Inherited = true, &s.Behaviour
	}
}

type storedSettings struct {
	MaxConcurrentCalls int           `json:"maxConcurrentCalls,omitempty"`
	Meta               []storedField `json:"meta,omitzero"`
	Fields             []storedField `json:"fields"`
}

type storedField struct {
	Name string `json:"name"`
	// JSON is left out where it equals Name.
	JSON string `json:"json,omitempty"`
	// Type lists kinds from the outside in: "list map string".
	Type string `json:"type"`
	// Flags has the letter of each flag that is set.
	Flags      string        `json:"is,omitempty"`
	Tuple      *cty.Type     `json:"tuple,omitempty"`
	MinItems   int           `json:"min,omitempty"`
	MaxItems   int           `json:"max,omitempty"`
	References []Reference   `json:"references,omitempty"`
	Fields     []storedField `json:"fields,omitempty"`
	Added      []storedField `json:"added,omitempty"`
}

var kindNames = []string{
	schema.String: "string", schema.Number: "number", schema.Bool: "bool", schema.Dynamic: "dynamic",
	schema.Tuple: "tuple", schema.Object: "object", schema.List: "list", schema.Set: "set", schema.Map: "map",
}

// flag is one letter of a stored field's Flags.
type flag struct {
	letter rune
	isSet  func(*Field) bool
	set    func(*Field)
}

// flags are in the order in which they are stored.
var flags = []flag{
	{'r', func(f *Field) bool { return f.Schema.Required }, func(f *Field) { f.Schema.Required = true }},
	{'o', func(f *Field) bool { return f.Schema.Optional }, func(f *Field) { f.Schema.Optional = true }},
	{'c', func(f *Field) bool { return f.Schema.Computed }, func(f *Field) { f.Schema.Computed = true }},
	{'s', func(f *Field) bool { return f.Schema.Sensitive }, func(f *Field) { f.Schema.Sensitive = true }},
	{'w', func(f *Field) bool { return f.Schema.WriteOnly }, func(f *Field) { f.Schema.WriteOnly = true }},
	{'n', func(f *Field) bool { return f.Schema.Form == schema.NestedAttribute }, func(f *Field) { f.Schema.Form = schema.NestedAttribute }},
	{'b', func(f *Field) bool { return f.Schema.Form == schema.Block }, func(f *Field) { f.Schema.Form = schema.Block }},
	{'g', func(f *Field) bool { return f.Schema.Form == schema.GroupBlock }, func(f *Field) { f.Schema.Form = schema.GroupBlock }},
	{'F', func(f *Field) bool { return f.Views&ForProvider != 0 }, func(f *Field) { f.Views |= ForProvider }},
	{'I', func(f *Field) bool { return f.Views&InitProvider != 0 }, func(f *Field) { f.Views |= InitProvider }},
	{'A', func(f *Field) bool { return f.Views&AtProvider != 0 }, func(f *Field) { f.Views |= AtProvider }},
	{'S', func(f *Field) bool { return f.Secret }, func(f *Field) { f.Secret = true }},
	{'1', func(f *Field) bool { return f.Single }, func(f *Field) { f.Single = true }},
	{'U', func(f *Field) bool { return f.Unpublished }, func(f *Field) { f.Unpublished = true }},
	{'K', func(f *Field) bool { return f.MergeKey }, func(f *Field) { f.MergeKey = true }},
}

// EncodeDefinition returns the stored form of d.
func EncodeDefinition(d *Definition) ([]byte, error) {
	stored := storedDefinition{
		TerraformType: d.TerraformType, DataSource: d.DataSource, SchemaVersion: d.Schema.Version,
		Fields: storeFields(d.Fields), Added: storeAdded(d.Added), Lookup: storeShape(d.LookupSchema),
	}
	stored.storeBehaviour(d)
	if id := d.Schema.Identity; id != nil {
		stored.IdentityVersion, stored.Identity = id.Version, storeShape(id.Body)
	}
	return json.Marshal(stored)
}

// DecodeDefinition is the inverse of EncodeDefinition.
func DecodeDefinition(data []byte) (*Definition, error) {
	var stored storedDefinition
	if err := json.Unmarshal(data, &stored); err != nil {
		return nil, err
	}
	var l loader
	d := &Definition{
		TerraformType: stored.TerraformType, DataSource: stored.DataSource, Behaviour: stored.Behaviour,
		Schema: &schema.Resource{Version: stored.SchemaVersion}, LookupSchema: l.shape(stored.Lookup),
	}
	d.Schema.Body, d.Fields = l.object(stored.Fields)
	d.Added = l.added(stored.Added)
	if stored.Inherited != nil {
		stored.Inherited.load(d)
	}
	if stored.Identity != nil {
		d.Schema.Identity = &schema.Identity{Version: stored.IdentityVersion, Body: l.shape(stored.Identity)}
	}
	return d, l.err
}

// EncodeSettings returns the stored form of s.
func EncodeSettings(s *Settings) ([]byte, error) {
	return json.Marshal(storedSettings{MaxConcurrentCalls: s.MaxConcurrentCalls, Meta: storeShape(s.Meta), Fields: storeFields(s.Fields)})
}

// DecodeSettings is the inverse of EncodeSettings.
func DecodeSettings(data []byte) (*Settings, error) {
	var stored storedSettings
	if err := json.Unmarshal(data, &stored); err != nil {
		return nil, err
	}
	var l loader
	s := &Settings{MaxConcurrentCalls: stored.MaxConcurrentCalls, Meta: l.shape(stored.Meta)}
	s.Config, s.Fields = l.object(stored.Fields)
	return s, l.err
}

func storeShape(object *schema.Shape) []storedField {
	if object == nil {
		return nil
	}
	return storeFields(Verbatim(object))
}

func storeAdded(fields Fields) []storedField {
	if fields == nil {
		return nil
	}
	return storeFields(fields)
}

func storeFields(fields Fields) []storedField {
	out := make([]storedField, len(fields))
	for i, f := range fields {
		s := storedField{Name: f.Schema.Name, MinItems: f.Schema.MinItems, MaxItems: f.Schema.MaxItems, References: f.References, Added: storeAdded(f.Added)}
		if f.JSON != s.Name {
			s.JSON = f.JSON
		}
		shape := f.Schema.Shape
		for ; shape.Kind.IsCollection(); shape = shape.Elem {
			s.Type += kindNames[shape.Kind] + " "
		}
		s.Type += kindNames[shape.Kind]
		if shape.Kind == schema.Tuple {
			s.Tuple = &shape.TupleType
		}
		for _, flag := range flags {
			if flag.isSet(f) {
				s.Flags += string(flag.letter)
			}
		}
		if len(f.Fields) == len(shape.Fields) {
			s.Fields = storeFields(f.Fields)
		} else {
			// The inside of a secret or omitted field is in no manifest, but it still has a type.
			s.Fields = storeShape(shape)
		}
		out[i] = s
	}
	return out
}

// loader rebuilds the two trees, and keeps the first fault that it meets.
type loader struct{ err error }

func (l *loader) fail(field string, err error) {
	if l.err == nil {
		l.err = fmt.Errorf("field %s: %w", field, err)
	}
}

func (l *loader) shape(stored []storedField) *schema.Shape {
	if stored == nil {
		return nil
	}
	shape, _ := l.object(stored)
	return shape
}

func (l *loader) added(stored []storedField) Fields {
	if stored == nil {
		return nil
	}
	_, fields := l.object(stored)
	return fields
}

func (l *loader) object(stored []storedField) (*schema.Shape, Fields) {
	object := &schema.Shape{Kind: schema.Object, Fields: make([]*schema.Field, len(stored))}
	fields := make(Fields, len(stored))
	for i, s := range stored {
		fields[i] = l.field(s)
		object.Fields[i] = fields[i].Schema
	}
	return object, fields
}

func (l *loader) field(s storedField) *Field {
	f := &Field{Schema: &schema.Field{Name: s.Name, MinItems: s.MinItems, MaxItems: s.MaxItems}, JSON: s.JSON, References: s.References, Added: l.added(s.Added)}
	if f.JSON == "" {
		f.JSON = s.Name
	}
	for _, letter := range s.Flags {
		if i := slices.IndexFunc(flags, func(flag flag) bool { return flag.letter == letter }); i >= 0 {
			flags[i].set(f)
		} else {
			l.fail(s.Name, fmt.Errorf("unknown flag %q", letter))
		}
	}
	for _, name := range slices.Backward(strings.Split(s.Type, " ")) {
		index := slices.Index(kindNames, name)
		shape := &schema.Shape{Kind: schema.Kind(index), Elem: f.Schema.Shape} //nolint:gosec // Checked on the next line.
		switch {
		case index < 0 || shape.Kind.IsCollection() != (shape.Elem != nil) || (shape.Kind == schema.Tuple && s.Tuple == nil):
			l.fail(s.Name, fmt.Errorf("malformed type %q", s.Type))
		case shape.Kind == schema.Object:
			shape, f.Fields = l.object(s.Fields)
		case shape.Kind == schema.Tuple:
			shape.TupleType = *s.Tuple
		}
		f.Schema.Shape = shape
	}
	return f
}
