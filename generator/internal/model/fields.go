package model

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/internal/inherited"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

const (
	arguments = kinds.ForProvider | kinds.InitProvider
	allViews  = arguments | kinds.AtProvider
)

// node is a field as the runtime's table has it, and what else its types need.
type node struct {
	kinds.Field
	parent   *node
	children []*node
	rules    *config.FieldRules
	pin      FieldPin
	// published is nil unless another generator published the field.
	published *inherited.Field
	// extra is set for a published field that stands for none in the schema, and
	// unsettable for a published argument that the provider only reports.
	extra, unsettable bool

	// inConfig is set for a field of a ProviderConfig.
	inConfig    bool
	goName, doc string
	// renamed is set when the field does not have its natural name.
	renamed bool
	// referenceNames has the Go names and the target of each of References.
	referenceNames []referenceNames

	// size is the field's bytes in a CRD with its inside collapsed, and innerSize the rest.
	size, innerSize int
	collapsed       bool
}

// path is the field's path in Terraform's names, as a configuration has it.
func (n *node) path() string {
	if n.parent == nil {
		return n.Schema.Name
	}
	return n.parent.path() + "." + n.Schema.Name
}

// manifestPath is the path in a manifest's names.
func (n *node) manifestPath() string {
	if n.parent == nil {
		return n.JSON
	}
	return n.parent.manifestPath() + "." + n.JSON
}

func isSequence(s *schema.Shape) bool { return s.Kind == schema.List || s.Kind == schema.Set }

func isSet(flag *bool) bool { return flag != nil && *flag }

// writtenAs says how a field that holds objects is written, where there is a choice.
func (n *node) writtenAs() string {
	switch shape := n.Schema.Shape; {
	case n.Secret:
		return ""
	case n.Single || shape.Kind == schema.Object:
		return asObject
	case isSequence(shape) && shape.Elem.Kind == schema.Object:
		return asArray
	default:
		return ""
	}
}

// walker decides how the fields of one resource are written in a manifest.
type walker struct {
	// targets is nil to leave references out.
	targets           map[source]*Kind
	owner             string
	inConfig, topOnly bool
	// inherited is the top level of a kind that another generator published, or nil.
	inherited inherited.Fields
	notes     []Note
	errs      []error
}

func (s *walker) note(topic Topic, n *node, format string, args ...any) {
	s.notes = append(s.notes, Note{Topic: topic, Resource: s.owner, Path: n.path(), Text: fmt.Sprintf(format, args...)})
}

func (s *walker) resource(k *Kind) []*node {
	views := allViews
	if k.Rule.DataSource {
		views &^= kinds.InitProvider
	}
	if from := k.Rule.Inherited; from != nil {
		s.inherited = from.Fields
		return s.object(nil, k.Rule.Schema.Body, k.Rule.Fields, nil, views)
	}
	return s.object(nil, k.Rule.Schema.Body, k.Rule.Fields, k.fieldPins(), views)
}

func (s *walker) object(parent *node, object *schema.Shape, rules *config.FieldRules, pins FieldPins, views kinds.View) []*node {
	storage, nodes := make([]node, len(object.Fields)), make([]*node, len(object.Fields))
	for i, f := range object.Fields {
		n := &storage[i]
		n.Schema, n.parent, n.rules, n.pin = f, parent, rules.Child(f.Name), pins[f.Name]
		n.Secret = f.Sensitive || f.WriteOnly || isSet(n.rules.Rule().Sensitive)
		n.Views, n.doc = views&n.ownViews(), describe(f.Description)
		n.inConfig, nodes[i] = s.inConfig, n
	}
	if s.inherited != nil {
		nodes = s.asPublished(parent, nodes, rules, views)
	}
	taken := s.name(nodes)
	for _, n := range nodes {
		if n.Secret {
			continue
		}
		s.chooseSingle(n)
		s.warnIfLooksSecret(n)
		if s.targets != nil && n.Views&arguments != 0 {
			s.refer(n, taken)
		}
		if isSet(n.rules.Rule().Required) && n.tooCostlyToRequire() {
			s.note(Warning, n, "has references and is inside a collection, so the API server cannot afford to require it; remove required")
		}
		// An omitted field is walked too, so that the runtime knows the secrets in it.
		if inner := n.Schema.Shape.Innermost(); inner.Kind == schema.Object && !s.topOnly {
			n.children = s.object(n, inner, n.rules, n.pin.Fields, n.Views)
			if n.Fields = fieldsOf(n.children); !n.extra && !n.unsettable {
				n.Added = addedOf(n.children)
			}
		}
	}
	return nodes
}

func fieldsOf(nodes []*node) kinds.Fields {
	fields := make(kinds.Fields, 0, len(nodes))
	for _, n := range nodes {
		f := &n.Field
		if n.unsettable && (n.parent == nil || !n.parent.unsettable) {
			f = new(*f)
			f.Views &^= arguments
		}
		if !n.extra {
			fields = append(fields, f)
		}
	}
	return fields
}

func (n *node) ownViews() kinds.View {
	rule, views := n.rules.Rule(), allViews
	if isSet(rule.Omit) {
		return 0
	}
	if !n.Schema.Settable() || isSet(rule.StatusOnly) {
		views &^= arguments
	}
	if n.Secret || (n.parent == nil && n.Schema.Name == "timeouts" && n.Schema.IsBlock()) {
		views &^= kinds.AtProvider
	}
	return views
}

// name gives each field its names, and returns who has which in a manifest. A
// pinned name goes first and a regular one second, so a field that is new
// upstream never takes the name of one that was published.
func (s *walker) name(nodes []*node) map[string]*node {
	taken, wanted := make(map[string]*node, len(nodes)), make([]string, len(nodes))
	take := func(n *node, name string) {
		if n.JSON == "" && name != "" && taken[name] == nil {
			n.JSON, taken[name] = name, n
		}
	}
	for i, n := range nodes {
		natural, pinned := plainName(n.Schema.Name), n.pin.Name
		if n.Secret {
			natural, pinned = secretName(n.Schema.Name), n.pin.Secret
		}
		n.goName, wanted[i] = natural.Go, natural.JSON
		if n.Views != 0 {
			take(n, pinned)
		}
	}
	for _, onlyRegular := range []bool{true, false} {
		for i, n := range nodes {
			if n.JSON == "" && n.Views != 0 && (!onlyRegular || (!n.Secret && isRegular(n.Schema.Name))) {
				take(n, wanted[i])
			}
		}
	}
	for i, n := range nodes {
		if n.Views == 0 {
			n.JSON = wanted[i]
		}
		for attempt := 1; n.JSON == ""; attempt++ {
			take(n, n.alternative(wanted[i], attempt))
		}
		if n.renamed = n.JSON != wanted[i]; n.renamed {
			n.goName = goNameOf(n.JSON)
			if holder := taken[wanted[i]]; holder != nil {
				s.note(Clash, n, "the field is %s, because %s is the name of %s", n.JSON, wanted[i], holder.Schema.Name)
			}
		}
	}
	return taken
}

func (n *node) alternative(wanted string, attempt int) string {
	if n.Secret {
		return strings.TrimSuffix(wanted, secretSuffix) + "Alt" + numbered(attempt) + secretSuffix
	}
	return wanted + "Alt" + numbered(attempt)
}

// chooseSingle makes a block of at most one item an object, unless it was published otherwise.
func (s *walker) chooseSingle(n *node) {
	const remedy = "to follow the schema, give the kind a new version and keep this one under earlierVersions"
	shape, atMostOne := n.Schema.Shape, n.Schema.MaxItems == 1
	switch {
	case n.published != nil:
		n.Single = n.published.Embedded && isSequence(shape)
	case !isSequence(shape) || shape.Elem.Kind != schema.Object:
		if n.pin.As != "" && n.pin.As != n.writtenAs() {
			s.note(Warning, n, "was published as an %s, which its new type cannot be; existing manifests break", n.pin.As)
		}
	case n.pin.As == asObject && !atMostOne:
		n.Single = true
		s.note(Warning, n, "stays an object as published, though the schema now allows several items, of which status shows the first; "+remedy)
	case n.pin.As == asArray && atMostOne:
		s.note(Warning, n, "stays an array as published, though the schema now allows one item; "+remedy)
	default:
		n.Single = atMostOne
	}
}

var (
	secretEnding = regexp.MustCompile(`(^|_)(password|passwd|passphrase|secret|token|credentials?|` +
		`(private|secret|api|access|shared|signing|license)_key)(_(pem|value|string|base64))?s?$`)
	secretWords = []string{"pass", "secret", "token", "credential", "_key"}
)

// LooksSecret goes by a field's name.
func LooksSecret(name string) bool {
	return slices.ContainsFunc(secretWords, func(word string) bool { return strings.Contains(name, word) }) && secretEnding.MatchString(name)
}

func (s *walker) warnIfLooksSecret(n *node) {
	name := n.Schema.Name
	if n.Views != 0 && !n.extra && n.Schema.Shape.Innermost().Kind == schema.String && n.rules.Rule().Sensitive == nil && LooksSecret(name) {
		s.note(Warning, n, "looks secret, but the provider does not mark it; set sensitive to true or false")
	}
}
