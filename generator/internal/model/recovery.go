package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planewright/planewright/config"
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
	case behaviour.Lookup != nil && behaviour.Lookup.Hook:
		return Recovery{Rung: LookedFor, By: "a lookup in the provider's code"}
	case def.LookupSchema != nil && behaviour.Lookup.List:
		return Recovery{Rung: LookedFor, By: "the provider's list call"}
	case def.LookupSchema != nil:
		return Recovery{Rung: LookedFor, By: "the data source " + behaviour.Lookup.DataSource}
	}
	if behaviour.KnownID {
		return Recovery{Rung: LookedFor, By: "the ID that its external name and arguments give"}
	}
	byIdentity, byName := api.byIdentity(), api.byName()
	// The runtime prefers the identity, but a name serves a manifest that lacks part of it.
	if byIdentity.Rung != LookedFor || (len(byIdentity.Given) > 0 && byName.Rung == LookedFor && len(byName.Given) == 0) {
		return byName
	}
	return byIdentity
}

func (api *API) byIdentity() Recovery {
	identity := api.Definition.Schema.Identity
	if identity == nil {
		return Recovery{Rung: HeldForHuman}
	}
	parts := slices.DeleteFunc(slices.Clone(identity.Body.Fields), func(f *schema.Field) bool { return !f.Required })
	return byArguments("its resource identity", api.Definition.Fields, parts...)
}

func (api *API) byName() Recovery {
	def := api.Definition
	naming, id := cmp.Or(def.Behaviour.ExternalName, &config.ExternalName{}), def.Schema.Body.Field("id")
	switch {
	case naming.Argument != "":
		return Recovery{Rung: LookedFor, By: "its external name"}
	case naming.Template == "" && id != nil:
		return byArguments("its id", def.Fields, id)
	case naming.Template != "" && !strings.Contains(naming.Template, "external_name"):
		return Recovery{Rung: LookedFor, By: "the ID that its template gives"}
	default:
		return Recovery{Rung: HeldForHuman}
	}
}

// byArguments is LookedFor if a manifest can give every part.
func byArguments(by string, fields kinds.Fields, parts ...*schema.Field) Recovery {
	r := Recovery{Rung: HeldForHuman}
	for _, part := range parts {
		f := fields.Named(part.Name)
		if f == nil || f.Secret || f.Views&kinds.ForProvider == 0 || !part.Shape.Kind.IsPrimitive() || f.Schema.Shape.Kind != part.Shape.Kind {
			return Recovery{Rung: HeldForHuman}
		}
		// The plugin SDK declares every id optional and computed, though the server assigns it.
		if part.Name == "id" && f.Schema.Computed {
			return Recovery{Rung: HeldForHuman}
		}
		if r.Rung, r.By = LookedFor, by; !f.Schema.Required {
			r.Given = append(r.Given, f.JSON)
		}
	}
	return r
}
