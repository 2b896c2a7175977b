package model

import (
	"strings"

	"github.com/planewright/planewright/pkg/kinds"
)

// Configs is the model of the ProviderConfig kinds and their usages.
type Configs struct {
	// Objects share no types.
	Objects []*Object
	Fields  kinds.Fields
	Pins    FieldPins
	Notes   []Note
}

var (
	configColumns = []Column{{"USERS", "integer", ".status.users"}, ageColumn}
	usageColumns  = []Column{
		{"CONFIG-NAME", "string", ".providerConfigRef.name"},
		{"RESOURCE-KIND", "string", ".resourceRef.kind"},
		{"RESOURCE-NAME", "string", ".resourceRef.name"},
		ageColumn,
	}
)

// BuildConfigs walks the provider's own arguments. For hand-written kinds it only names them.
func (p *Provider) BuildConfigs(handWritten bool) *Configs {
	s := &walker{owner: "provider", inConfig: true}
	nodes := s.object(nil, p.schema.Config, p.rules.ProviderFields, p.pins.provider, kinds.ForProvider)
	c := &Configs{Fields: fieldsOf(nodes), Pins: pinsOf(nodes)}
	if handWritten {
		return c
	}
	nodes, _ = s.fitInto(nodes, p.Budget-envelopeSize)
	c.Notes = s.notes
	c.Objects = []*Object{
		p.config("ProviderConfig", ClusterTree, false, nodes, "cluster-scoped resources"),
		p.usage(ClusterTree),
		p.config("ProviderConfig", NamespacedTree, true, nodes, "resources in its own namespace"),
		p.config("ClusterProviderConfig", NamespacedTree, false, nodes, "resources in any namespace"),
		p.usage(NamespacedTree),
	}
	return c
}

func (p *Provider) configObject(role Role, kind string, tree Tree, namespaced bool) *Object {
	return &Object{
		Role: role, Kind: kind, Plural: pluralOf(kind), Singular: strings.ToLower(kind),
		Package: p.ConfigPackage(tree), Namespaced: namespaced, Categories: p.categories("provider"),
	}
}

func (p *Provider) config(kind string, tree Tree, namespaced bool, nodes []*node, users string) *Object {
	b, o := newBuilder(kind, nil, false), p.configObject(ConfigRole, kind, tree, namespaced)
	o.Spec = &Struct{Name: kind + "Spec", Doc: kind + "Spec holds the arguments of the Terraform provider.", Fields: []Field{
		{
			GoName: "Credentials", JSON: "credentials", Type: Type{Known: Credentials},
			Doc: "Credentials supplies arguments under their Terraform names. Their values are always masked.",
		},
		{
			GoName: "Config", JSON: "config", Type: b.view("Parameters", "holds the typed arguments.", nodes, kinds.ForProvider),
			Doc: "Config supplies arguments in place, and wins over credentials.",
		},
	}}
	o.Status = &Struct{Name: kind + "Status", Doc: kind + "Status is the observed state.", Fields: []Field{{Type: Type{Known: ConfigStatus}}}}
	o.Root, o.Columns = rootType(kind, kind+" configures the Terraform provider for "+users+".", o.Spec, o.Status, false), configColumns
	return o
}

func (p *Provider) usage(tree Tree) *Object {
	o := p.configObject(UsageRole, "ProviderConfigUsage", tree, tree == NamespacedTree)
	o.Columns, o.Root = usageColumns, &Struct{
		Name: o.Kind, Doc: o.Kind + " records that a resource uses a config, which keeps the config from being deleted.",
		Fields: append(objectHead(), Field{Type: Type{Known: ConfigUsage}}),
	}
	return o
}
