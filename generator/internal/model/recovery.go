package model

import (
	"slices"
	"strings"

	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

// Rung is what the runtime does when a create was interrupted and left no state.
type Rung uint8

// The rungs of the recovery ladder. On the first, state was recorded, which any kind can be on.
const (
	// NeverCreates is for data sources.
	NeverCreates Rung = 0
	LookedFor    Rung = 2
	CreatedAgain Rung = 3
	HeldForHuman Rung = 4
)

// Recovery is a kind's rung, and the reason.
type Recovery struct {
	Rung Rung
	// By says what a LookedFor kind is looked for by.
	By string
	// Given lists optional arguments. A manifest that leaves one out is HeldForHuman.
	Given []string
}

// Recovery follows the order in which the runtime picks a search.
func (api *API) Recovery() Recovery {
	def, behaviour := api.Definition, api.Definition.Behaviour
	switch {
	case def.DataSource:
		return Recovery{Rung: NeverCreates}
	case isSet(behaviour.StateOnly):
		return Recovery{Rung: CreatedAgain}
	case def.LookupSchema != nil && behaviour.Lookup.List:
		return Recovery{Rung: LookedFor, By: "the provider's list call"}
	case def.LookupSchema != nil:
		return Recovery{Rung: LookedFor, By: "the data source " + behaviour.Lookup.DataSource}
	case api.Kind.nameArgument() != "":
		return Recovery{Rung: LookedFor, By: "its external name"}
	case behaviour.ExternalName != nil && behaviour.ExternalName.Template != "" && !strings.Contains(behaviour.ExternalName.Template, "external_name"):
		return Recovery{Rung: LookedFor, By: "the ID that its template gives"}
	}
	if identity := def.Schema.Identity; identity != nil {
		parts := slices.DeleteFunc(slices.Clone(identity.Body.Fields), func(f *schema.Field) bool { return !f.Required })
		if given, follows := followsFromArguments(def.Fields, parts); follows {
			return Recovery{Rung: LookedFor, By: "its resource identity", Given: given}
		}
	}
	if id := def.Schema.Body.Field("id"); id != nil && (behaviour.ExternalName == nil || behaviour.ExternalName.Template == "") {
		if given, follows := followsFromArguments(def.Fields, []*schema.Field{id}); follows {
			return Recovery{Rung: LookedFor, By: "its id", Given: given}
		}
	}
	return Recovery{Rung: HeldForHuman}
}

// followsFromArguments reports whether a manifest can give every part, and which it need not.
func followsFromArguments(fields kinds.Fields, parts []*schema.Field) (optional []string, follows bool) {
	for _, part := range parts {
		f := fields.Named(part.Name)
		if f == nil || f.Secret || f.Views&kinds.ForProvider == 0 || !part.Shape.Kind.IsPrimitive() || f.Schema.Shape.Kind != part.Shape.Kind {
			return nil, false
		}
		// The plugin SDK declares every id optional and computed, though the server assigns it.
		if part.Name == "id" && f.Schema.Computed {
			return nil, false
		}
		if !f.Schema.Required {
			optional = append(optional, f.JSON)
		}
	}
	return optional, len(parts) > 0
}
