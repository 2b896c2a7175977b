package model

import (
	"slices"
	"strings"

	"k8s.io/apiserver/pkg/cel"
	"k8s.io/utils/ptr"

	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

const (
	// notWriting holds when the policies never create or update, so no argument is needed.
	notWriting = "!('*' in self.managementPolicies || 'Create' in self.managementPolicies || 'Update' in self.managementPolicies)"
	// maxPolicyRules keeps a CRD within the API server's budget for CEL, of which
	// notWriting takes about a thirtieth each time. Past it, arguments share rules.
	maxPolicyRules = 20
)

// RequiredNote ends the description of a required field inside a block. The API server
// cannot insist on one, since initProvider may give it, so this is how a diff knows.
const RequiredNote = "A block needs this argument."

func (n *node) isRequired() bool {
	if n.Views&kinds.ForProvider == 0 {
		return false
	}
	if required := n.rules.Rule().Required; required != nil {
		return *required
	}
	if n.published != nil {
		return n.published.Schema.Required
	}
	return n.Schema.Required
}

// requiredWhereItIs reports whether the object that holds the field must have it,
// with the rule for that. It is so only where the author asks. The top level of a
// resource has its own rules, which let initProvider supply an argument.
func (n *node) requiredWhereItIs() (Rule, bool) {
	inResourceTop := n.parent == nil && !n.inConfig
	if inResourceTop || !isSet(n.rules.Rule().Required) || n.Views&kinds.ForProvider == 0 || n.tooCostlyToRequire() {
		return Rule{}, false
	}
	return Rule{n.givenIn("self"), n.JSON + " is a required parameter"}, true
}

// tooCostlyToRequire is true where it takes CEL, for an object in a collection. The
// API server charges such a rule a million times, and refuses a CRD with a few.
func (n *node) tooCostlyToRequire() bool {
	for outer := n.parent; outer != nil && len(n.References) > 0; outer = outer.parent {
		if outer.Schema.Shape.Kind.IsCollection() && !outer.Single {
			return true
		}
	}
	return false
}

// givenIn is the CEL for an argument being in an object, in any of its forms.
func (n *node) givenIn(object string) string {
	kind := n.Schema.Shape.Innermost().Kind
	forms := []string{has(object, n.JSON, n.Secret || (kind != schema.Dynamic && kind != schema.Tuple))}
	for _, r := range n.References {
		forms = append(forms, has(object, r.Ref, true), has(object, r.Selector, true))
	}
	return strings.Join(forms, " || ")
}

// has tests for a field. CEL cannot select one that starts with a digit or has no
// type, but it can look for its key.
func has(object, field string, typed bool) string {
	escaped, selectable := cel.Escape(field)
	if selectable && typed {
		return "has(" + object + "." + escaped + ")"
	}
	if selectable {
		field = escaped
	}
	return "dyn(" + object + ")[?'" + field + "'].hasValue()"
}

// specRules returns the rules for a resource's required top-level arguments.
func specRules(k *Kind, nodes []*node) []Rule {
	required := slices.DeleteFunc(slices.Clone(nodes), func(n *node) bool {
		return !n.isRequired() || k.fillsName(n.Schema.Name) || (n.published != nil && n.published.Identifier)
	})
	var rules []Rule
	for group := range slices.Chunk(required, max(1, (len(required)+maxPolicyRules-1)/maxPolicyRules)) {
		tests, paths := make([]string, len(group)), make([]string, len(group))
		for i, n := range group {
			tests[i], paths[i] = n.givenIn("self.forProvider"), "spec.forProvider."+n.JSON
			switch seeded := n.givenIn("self.initProvider"); {
			case n.Views&kinds.InitProvider == 0 || (n.published != nil && n.Secret):
			case len(n.References) > 0:
				tests[i] += " || (has(self.initProvider) && (" + seeded + "))"
			default:
				tests[i] += " || (has(self.initProvider) && " + seeded + ")"
			}
		}
		rule := Rule{tests[0], paths[0] + " is a required parameter"}
		if len(group) > 1 {
			rule = Rule{"(" + strings.Join(tests, ") && (") + ")", strings.Join(paths, ", ") + " are required parameters"}
		}
		// A data source needs its arguments to be read at all.
		if !k.Rule.DataSource {
			rule.Rule = notWriting + " || " + rule.Rule
		}
		rules = append(rules, rule)
	}
	return rules
}

// fillsName reports whether an argument that a manifest leaves out comes from its metadata.
func (k *Kind) fillsName(argument string) bool {
	return argument == k.nameArgument() || argument == ptr.Deref(k.Rule.Behaviour.DefaultName, "")
}

// nameArgument is the argument that the external name fills, if there is one.
func (k *Kind) nameArgument() string {
	if naming := k.Rule.Behaviour.ExternalName; naming != nil {
		return naming.Argument
	}
	return ""
}
