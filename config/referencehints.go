package config

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// ReferenceHints guide the inference of references. In a pattern, * stands for any text.
type ReferenceHints struct {
	// Aliases gives, by resource type, other names by which arguments call it, such as load_balancer.
	Aliases map[string][]string `json:"aliases,omitempty"`
	// NotTargets are patterns of the resource types that no name leads to.
	NotTargets []string `json:"notTargets,omitempty"`
	// Arguments decide in the place of the inference. The first that matches an argument counts.
	Arguments []ArgumentHint `json:"arguments,omitempty"`
}

// ArgumentHint says what some arguments refer to.
type ArgumentHint struct {
	// In are patterns of the types that have the arguments. The default is every type.
	In []string `json:"in,omitempty"`
	// Names are patterns of the arguments, at any depth. The names of the nearest
	// blocks may come first, with dots between: vpc_config.subnets.
	Names []string `json:"names"`
	// Resource is the target's type. Without it, the arguments get no reference.
	Resource string `json:"resource,omitempty"`
	// Attribute is a top-level attribute of the target. The default follows from each argument's name.
	Attribute string `json:"attribute,omitempty"`
}

// check is for an author's hints only, because a preset meets schemas that it does not fit.
func (h ReferenceHints) check(r *resolver) {
	at := place{"referenceHints"}
	resources := slices.Collect(maps.Keys(r.schema.Resources))
	types := slices.AppendSeq(slices.Clone(resources), maps.Keys(r.schema.DataSources))
	matchSome := func(at place, noun string, patterns, names []string) {
		for _, pattern := range patterns {
			if len(matchingNames(pattern, names)) == 0 {
				r.fail(at.in(pattern), missing(noun, pattern, slices.Values(names)))
			}
		}
	}
	for name, aliases := range h.Aliases {
		if r.schema.Resources[name] == nil {
			r.fail(at.in("aliases", name), missing("resource", name, slices.Values(resources)))
		}
		for _, alias := range aliases {
			r.fail(at.in("aliases", name, alias), referenceSyntax.check(alias))
		}
	}
	matchSome(at.in("notTargets"), "resource", h.NotTargets, resources)
	for i, hint := range h.Arguments {
		at := at.in("arguments", strconv.Itoa(i))
		matchSome(at.in("in"), "type", hint.In, types)
		hint.check(r, at)
	}
}

func (h ArgumentHint) check(r *resolver, at place) {
	if len(h.Names) == 0 {
		r.fail(at, errors.New("needs names"))
	}
	for _, name := range h.Names {
		if strings.Contains(name, anyNames) {
			r.fail(at.in("names", name), errors.New("matches at any depth already, so it takes no **"))
		}
	}
	switch {
	case h.Resource == "" && h.Attribute != "":
		r.fail(at.in("attribute"), errors.New("needs a resource"))
	case strings.Contains(h.Attribute, "."):
		r.fail(at.in("attribute"), errors.New("must be a top-level attribute"))
	case h.Resource != "":
		if target := r.target(at, Reference{Resource: h.Resource}); target != nil {
			_, err := referredPath(target, h.Attribute)
			r.fail(at.in("attribute"), err)
		}
	}
}
