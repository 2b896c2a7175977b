package schema

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// maxFaults is how many faults of one file are listed.
const maxFaults = 20

// converter turns the wire form into the model, and collects every fault.
type converter struct {
	// owner and path say where the converter is.
	owner  string
	path   []string
	faults []string
}

func convert(address string, w wireProvider) (*Provider, error) {
	c := &converter{owner: "provider"}
	p := &Provider{Address: address, Config: c.block(w.Config.Block, 0), Lists: make(map[string]*Shape, len(w.Lists))}
	p.Resources, p.DataSources = c.resources("resource ", w.Resources), c.resources("data source ", w.DataSources)
	for name, identity := range w.Identities {
		if r := p.Resources[name]; r != nil {
			c.owner = "identity of " + name
			r.Identity = &Identity{Version: identity.Version, Body: c.block(wireBlock{Attributes: identity.Attributes}, 0)}
		}
	}
	for name, list := range w.Lists {
		c.owner = "list of " + name
		p.Lists[name] = c.block(list.Block, 0)
	}
	if c.owner = "provider_meta"; w.Meta != nil {
		p.Meta = c.block(w.Meta.Block, 0)
	}
	if len(c.faults) == 0 {
		return p, nil
	}
	slices.Sort(c.faults)
	if more := len(c.faults) - maxFaults; more > 0 {
		c.faults = append(c.faults[:maxFaults], fmt.Sprintf("and %d more", more))
	}
	return nil, errors.New(strings.Join(c.faults, "\n"))
}

func (c *converter) fail(err error) {
	const shown = 8
	path := strings.Join(c.path[:min(shown, len(c.path))], ".")
	if len(c.path) > shown {
		path += "..."
	}
	c.faults = append(c.faults, fmt.Sprintf("%s: %s: %v", c.owner, path, err))
}

func (c *converter) resources(noun string, schemas map[string]wireSchema) map[string]*Resource {
	resources := make(map[string]*Resource, len(schemas))
	for name, s := range schemas {
		c.owner = noun + name
		resources[name] = &Resource{Version: s.Version, Description: s.Block.Description, Deprecated: s.Block.Deprecated, Body: c.block(s.Block, 0)}
	}
	return resources
}

func (c *converter) block(w wireBlock, depth int) *Shape {
	if depth > MaxDepth {
		c.fail(errTooDeep)
		return NewObject()
	}
	fields := make([]*Field, 0, len(w.Attributes)+len(w.Blocks))
	add := func(name string, read func(*Field) error) {
		c.path = append(c.path, name)
		f := &Field{Name: name}
		if err := read(f); err != nil {
			c.fail(err)
		}
		fields, c.path = append(fields, f), c.path[:len(c.path)-1]
	}
	for name, attribute := range w.Attributes {
		add(name, func(f *Field) error { return c.attribute(f, attribute, depth+1) })
	}
	for name, nested := range w.Blocks {
		add(name, func(f *Field) error {
			if w.Attributes[name] != nil {
				return errors.New("is both an attribute and a block")
			}
			return c.nestedBlock(f, nested, depth+1)
		})
	}
	return NewObject(fields...)
}

func (c *converter) attribute(f *Field, w *wireAttribute, depth int) (err error) {
	if w == nil || (w.Type == nil) == (w.Nested == nil) {
		return errors.New("needs either type or nested_type")
	}
	f.Description, f.Deprecated, f.Sensitive, f.WriteOnly = w.Description, w.Deprecated, w.Sensitive, w.WriteOnly
	f.Required, f.Optional, f.Computed = w.Required || w.RequiredForImport, w.Optional || w.OptionalForImport, w.Computed
	if w.Nested != nil {
		f.Form = NestedAttribute
		f.Shape, err = nest(w.Nested.Nesting, c.block(wireBlock{Attributes: w.Nested.Attributes}, depth))
		return err
	}
	ty, err := parseType(w.Type, depth-1)
	if err == nil {
		f.Shape = ShapeOf(ty, f.Settable())
	}
	return err
}

func (c *converter) nestedBlock(f *Field, w *wireBlockType, depth int) (err error) {
	if w == nil {
		return errors.New("is null")
	}
	if w.MinItems < 0 || w.MaxItems < 0 || (w.MaxItems > 0 && w.MinItems > w.MaxItems) {
		return fmt.Errorf("no count fits min_items %d and max_items %d", w.MinItems, w.MaxItems)
	}
	f.Description, f.Deprecated, f.MinItems, f.MaxItems = w.Block.Description, w.Block.Deprecated, w.MinItems, w.MaxItems
	f.Form, f.Required, f.Optional = Block, w.MinItems > 0, w.MinItems == 0
	mode := w.Nesting
	if mode == nestingGroup {
		f.Form, mode = GroupBlock, nestingSingle
	}
	f.Shape, err = nest(mode, c.block(w.Block, depth))
	return err
}

func nest(mode string, object *Shape) (*Shape, error) {
	if mode == nestingSingle {
		return object, nil
	}
	kind, known := collectionKinds[mode]
	if !known {
		return nil, fmt.Errorf("unknown nesting_mode %q; %s", mode, ifUnknown)
	}
	return &Shape{Kind: kind, Elem: object}, nil
}

var (
	simpleTypes     = map[string]cty.Type{"string": cty.String, "number": cty.Number, "bool": cty.Bool, "dynamic": cty.DynamicPseudoType}
	collectionTypes = map[string]func(cty.Type) cty.Type{"list": cty.List, "set": cty.Set, "map": cty.Map}
)

// parseType reads cty's JSON notation: "string", ["list", T], ["object", {...}] or ["tuple", [...]].
func parseType(raw any, depth int) (cty.Type, error) {
	if depth > MaxDepth {
		return cty.NilType, errTooDeep
	}
	switch raw := raw.(type) {
	case string:
		if ty, known := simpleTypes[raw]; known {
			return ty, nil
		}
	case []any:
		if len(raw) >= 2 {
			name, _ := raw[0].(string)
			return parseCompound(name, raw[1], depth+1)
		}
	}
	return cty.NilType, fmt.Errorf("unknown type %.40q; %s", fmt.Sprint(raw), ifUnknown)
}

func parseCompound(name string, inside any, depth int) (_ cty.Type, err error) {
	if collection := collectionTypes[name]; collection != nil {
		elem, err := parseType(inside, depth)
		if err != nil {
			return cty.NilType, err
		}
		return collection(elem), nil
	}
	if members, ok := inside.(map[string]any); ok && name == "object" {
		types := make(map[string]cty.Type, len(members))
		for member, raw := range members {
			if types[member], err = parseType(raw, depth); err != nil {
				return cty.NilType, err
			}
		}
		return cty.Object(types), nil
	}
	// cty writes the members of an empty tuple as null.
	if items, ok := inside.([]any); (ok || inside == nil) && name == "tuple" {
		types := make([]cty.Type, len(items))
		for i, raw := range items {
			if types[i], err = parseType(raw, depth); err != nil {
				return cty.NilType, err
			}
		}
		return cty.Tuple(types), nil
	}
	return cty.NilType, fmt.Errorf("unknown or malformed type %.40q", name)
}
