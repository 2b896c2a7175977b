// Package search decides how the object of a create that left no state can be looked
// for. The runtime tries these ways and the generator reports them, so they agree.
package search

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

// By is what an object is looked for by.
type By uint8

// What an object can be looked for by.
const (
	Lookup       By = iota // The rule's data source, list call or hook.
	PlannedID              // The hook of that name.
	Identity               // The resource identity, from the arguments of the same names.
	NameArgument           // The argument that is the external name, which is always filled.
	IDArgument             // The argument id.
	Template               // The ID that the external name's template gives.
)

// Way is one way to look for an object.
type Way struct {
	By By
	// Needs are the top-level arguments that must be set, each with the type that it must have.
	Needs []*schema.Field
	// Assigned is set where the server usually assigns a part, so few manifests can use the way.
	Assigned bool
}

var templateArgument = regexp.MustCompile(`\.parameters\.(\w+)`)

// Ways returns a kind's ways, of which the first that a manifest can use is taken.
// plansID says whether the kind has a PlannedID hook to ask.
func Ways(def *kinds.Definition, plansID bool) (ways []Way) {
	rules, body := def.Behaviour, def.Schema.Body
	switch {
	case def.DataSource || (rules.StateOnly != nil && *rules.StateOnly):
		return nil
	case !IsGuessed(def) && (def.LookupSchema != nil || (rules.Lookup != nil && rules.Lookup.Hook)):
		return []Way{{By: Lookup}}
	case plansID:
		ways = []Way{{By: PlannedID}}
	}
	// The plugin SDK declares every id optional and computed, though the server assigns it.
	id := body.Field("id")
	isAssigned := func(part *schema.Field) bool { return part.Name == "id" && id != nil && id.Computed }
	if parts := RequiredIdentity(def.Schema); len(parts) > 0 {
		ways = append(ways, Way{By: Identity, Needs: parts, Assigned: slices.ContainsFunc(parts, isAssigned)})
	}
	switch naming := cmp.Or(rules.ExternalName, &config.ExternalName{}); {
	case naming.Argument != "":
		ways = append(ways, Way{By: NameArgument})
	case naming.Template != "":
		way := Way{By: Template, Assigned: strings.Contains(naming.Template, "external_name")}
		for _, match := range templateArgument.FindAllStringSubmatch(naming.Template, -1) {
			if f := body.Field(match[1]); f != nil && !slices.Contains(way.Needs, f) {
				way.Needs = append(way.Needs, f)
			}
		}
		ways = append(ways, way)
	case id != nil:
		ways = append(ways, Way{By: IDArgument, Needs: []*schema.Field{id}, Assigned: isAssigned(id)})
	}
	if IsGuessed(def) {
		ways = append(ways, Way{By: Lookup})
	}
	return ways
}

// IsGuessed reports whether a kind's lookup is a guess.
func IsGuessed(def *kinds.Definition) bool {
	return def.Behaviour.Lookup != nil && def.Behaviour.Lookup.Guess
}

// RequiredIdentity returns the attributes without which an identity names no object.
func RequiredIdentity(r *schema.Resource) []*schema.Field {
	if r.Identity == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.Identity.Body.Fields), func(f *schema.Field) bool { return !f.Required })
}
