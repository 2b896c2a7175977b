package model

import (
	"encoding/json"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/planewright/planewright/pkg/kinds"
)

// API is the model of one kind.
type API struct {
	Kind *Kind
	// Objects has the kind in each of the provider's scopes. They share their types.
	Objects []*Object
	// Shared is the package of the types that are Shared.
	Shared     Package
	Definition *kinds.Definition
	// Arguments and Outputs are the top-level fields, for the reference page.
	Arguments, Outputs []Summary
	// Collapsed has the manifest's path of each object that is free-form.
	Collapsed []string
	Pin       json.RawMessage
	Notes     []Note
}

// Summary is a top-level field.
type Summary struct {
	*kinds.Field
	Doc      string
	Required bool
}

var managedColumns = []Column{
	{"SYNCED", "string", ".status.conditions[?(@.type=='Synced')].status"},
	{"READY", "string", ".status.conditions[?(@.type=='Ready')].status"},
	{"EXTERNAL-NAME", "string", `.metadata.annotations.crossplane\.io/external-name`},
	{"PENDING", "string", ".status.conditions[?(@.type=='PendingChange')].reason"},
	ageColumn,
}

var ageColumn = Column{"AGE", "date", ".metadata.creationTimestamp"}

func (p *Provider) categories(role string) []string {
	if len(validation.IsDNS1035Label(p.Name)) > 0 {
		return []string{"crossplane", role}
	}
	return []string{"crossplane", role, p.Name}
}

// Build walks one resource. reserved is what its earlier versions take of a CRD's budget.
func (p *Provider) Build(k *Kind, reserved int) (*API, error) {
	s := &walker{targets: p.targets, owner: k.Source()}
	nodes := s.resource(k)
	pin, err := k.encodePin(nodes)
	if err := errors.Join(append(s.errs, err)...); err != nil {
		return nil, err
	}
	api := &API{Kind: k, Pin: pin, Shared: p.Package(SharedTree, k.Group, k.Version), Definition: &kinds.Definition{
		TerraformType: k.Rule.Type, DataSource: k.Rule.DataSource, Schema: k.Rule.Schema,
		Fields: fieldsOf(nodes), Behaviour: k.Rule.Behaviour, LookupSchema: k.Rule.LookupSchema,
	}}
	if from := k.Rule.Inherited; from != nil {
		api.Definition.Added = append(kinds.Fields{}, addedOf(nodes)...)
		for _, text := range from.Dropped {
			s.notes = append(s.notes, Note{Topic: NotCarried, Resource: s.owner, Text: text})
		}
	}
	for _, n := range nodes {
		summary := Summary{&n.Field, n.doc, n.isRequired() && !k.fillsName(n.Schema.Name)}
		if n.Views&arguments != 0 {
			api.Arguments = append(api.Arguments, summary)
		} else if n.Views != 0 {
			api.Outputs = append(api.Outputs, summary)
		}
	}

	doc, rules := rootDoc(k), specRules(k, nodes)
	room := p.Budget - reserved - envelopeSize - jsonSize(doc)
	for _, rule := range rules {
		room -= requiredSize + jsonSize(rule.Rule+rule.Message)
	}
	if nodes, api.Collapsed = s.fitInto(nodes, room); nodes == nil {
		rules = nil
	}
	api.Notes = s.notes

	root, spec, status := managedTypes(k, doc, nodes, rules)
	for _, tree := range p.Scopes() {
		api.Objects = append(api.Objects, &Object{
			Role: ManagedRole, Kind: k.Name, Plural: k.Plural, Singular: k.Singular,
			Package: p.Package(tree, k.Group, k.VersionIn(tree)), Namespaced: tree == NamespacedTree, TerraformType: k.Rule.Type,
			Categories: p.categories("managed"), Columns: managedColumns, Root: root, Spec: spec, Status: status,
		})
	}
	return api, nil
}

// WholeView stands in API.Collapsed for forProvider, initProvider and atProvider themselves.
const WholeView = "*"

// fitInto collapses what does not fit. It returns no nodes if that is all of them.
func (s *walker) fitInto(nodes []*node, room int) (kept []*node, paths []string) {
	const text = "is a free-form object, to keep the CRD within its size"
	collapsed, fits := collapse(nodes, room)
	if !fits {
		s.notes = append(s.notes, Note{Topic: Collapsed, Resource: s.owner, Path: WholeView, Text: text})
		return nil, []string{WholeView}
	}
	for _, n := range collapsed {
		s.note(Collapsed, n, text)
		paths = append(paths, n.manifestPath())
	}
	return nodes, paths
}

// maxRootDoc leaves room for the fields of a resource whose description is absurd.
const maxRootDoc = 100_000

func rootDoc(k *Kind) string {
	format := "%s manages the Terraform resource %s. %s"
	if k.Rule.DataSource {
		format = "%s reads the Terraform data source %s. %s"
	}
	description := k.Rule.Schema.Description
	if len(description) > maxRootDoc {
		description = description[:maxRootDoc] + "…"
	}
	return oneLine(fmt.Sprintf(format, k.Name, k.Rule.Type, description))
}

func managedTypes(k *Kind, doc string, nodes []*node, rules []Rule) (root, spec, status *Struct) {
	b := newBuilder(k.Name, k.Group.goNames, true)
	spec = &Struct{Name: b.typeName("Spec"), Rules: rules}
	status = &Struct{Name: b.typeName("Status")}
	spec.Doc, status.Doc = spec.Name+" is the desired state.", status.Name+" is the observed state."
	parameters := b.view("Parameters", "holds the arguments.", nodes, kinds.ForProvider)
	observation := b.view("Observation", "holds what the provider reports.", nodes, kinds.AtProvider)

	for _, n := range nodes {
		if parameters.Struct != nil && k.fillsName(n.Schema.Name) {
			leaveOutOfExample(parameters.Struct, n.JSON)
		}
	}
	spec.Fields = []Field{{Type: Type{Known: ManagedSpec}}, {
		GoName: "ForProvider", JSON: "forProvider", Type: parameters, ByValue: nodes != nil, Always: nodes != nil, Required: true, InExample: true,
		Doc: "ForProvider holds the arguments that are enforced at all times.",
	}}
	if k.Rule.Inherited != nil {
		parameters = b.view("InitParameters", "holds the arguments that can seed.", nodes, kinds.InitProvider)
	}
	if !k.Rule.DataSource {
		spec.Fields = append(spec.Fields, Field{
			GoName: "InitProvider", JSON: "initProvider", Type: parameters, ByValue: nodes != nil,
			Doc: "InitProvider holds arguments that are used at creation, and left alone afterwards. Where both set something, forProvider wins. A set is one value.",
		})
	}
	status.Fields = []Field{{Type: Type{Known: ManagedStatus}}, {
		GoName: "AtProvider", JSON: "atProvider", Type: observation, ByValue: nodes != nil,
		Doc: "AtProvider holds what the provider last reported, except for secrets.",
	}}
	return rootType(k.Name, doc, spec, status, true), spec, status
}

func leaveOutOfExample(s *Struct, name string) {
	for i := range s.Fields {
		if s.Fields[i].JSON == name {
			s.Fields[i].InExample = false
		}
	}
}

func objectHead() []Field {
	return []Field{{Type: Type{Known: TypeMeta}}, {JSON: "metadata", Type: Type{Known: ObjectMeta}}}
}

func rootType(kind, doc string, spec, status *Struct, needsSpec bool) *Struct {
	return &Struct{Name: kind, Doc: doc, Fields: append(objectHead(),
		Field{GoName: "Spec", JSON: "spec", Type: Type{Struct: spec}, ByValue: true, Always: true, Required: needsSpec, InExample: true},
		Field{GoName: "Status", JSON: "status", Type: Type{Struct: status}, ByValue: true},
	)}
}
