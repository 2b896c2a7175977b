package model

import (
	"k8s.io/utils/ptr"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/internal/search"
	"github.com/planewright/planewright/pkg/kinds"
)

// Outcome is what follows a create that was interrupted and left no state.
type Outcome uint8

// The outcomes. Their numbers are public, in the generator's report.
const (
	// NeverCreates is for data sources.
	NeverCreates Outcome = 0
	FoundAgain   Outcome = 2
	CreatedAgain Outcome = 3
	NeedsPerson  Outcome = 4
)

// Recovery is a kind's outcome, and the reason.
type Recovery struct {
	Outcome Outcome
	// By says what the object of a FoundAgain kind is looked for by.
	By string
	// Given lists optional arguments. A manifest that leaves one out needs a person.
	Given []string
	// Guess is set if that way is not known to work.
	Guess bool
}

// Recovery names the first of the runtime's ways to look that serves every manifest,
// or else the first that serves some.
func (api *API) Recovery() Recovery {
	def := api.Definition
	switch {
	case def.DataSource:
		return Recovery{Outcome: NeverCreates}
	case isSet(def.Behaviour.StateOnly):
		return Recovery{Outcome: CreatedAgain}
	}
	best := Recovery{Outcome: NeedsPerson}
	for _, way := range search.Ways(def, api.Kind.Rule.PlansID) {
		given, usable := optionalNeeds(way, def)
		found := Recovery{Outcome: FoundAgain, By: lookedForBy(way.By, def), Given: given, Guess: way.By == search.Lookup && search.IsGuessed(def)}
		if usable && len(given) == 0 {
			return found
		} else if usable && best.Outcome == NeedsPerson {
			best = found
		}
	}
	return best
}

// optionalNeeds returns what a way needs that a manifest may leave out, and whether a manifest can give it all.
func optionalNeeds(way search.Way, def *kinds.Definition) (names []string, usable bool) {
	for _, need := range way.Needs {
		f := def.Fields.Named(need.Name)
		if f == nil || f.Secret || f.Views&kinds.ForProvider == 0 || f.Schema.Shape.Kind != need.Shape.Kind {
			return nil, false
		}
		// Only a template can reach into a collection.
		if !need.Shape.Kind.IsPrimitive() && way.By != search.Template {
			return nil, false
		}
		if !f.Schema.Required && need.Name != ptr.Deref(def.Behaviour.DefaultName, "") {
			names = append(names, f.JSON)
		}
	}
	return names, !way.Assigned
}

func lookedForBy(by search.By, def *kinds.Definition) string {
	switch lookup := def.Behaviour.Lookup; {
	case by == search.PlannedID:
		return "the ID that its external name and arguments give"
	case by == search.Identity:
		return "its resource identity"
	case by == search.NameArgument:
		return "its external name"
	case by == search.IDArgument:
		return "its id"
	case by == search.Template:
		return "the ID that its template gives"
	case lookup.Hook:
		return "a lookup in the provider's code"
	case lookup.List:
		return "the provider's list call" + withTag(lookup)
	case lookup.DataSource != "":
		return "the data source " + lookup.DataSource + withTag(lookup)
	default:
		return "an ID that follows from its arguments"
	}
}

func withTag(lookup *config.Lookup) string {
	if lookup.Guess && lookup.OwnerTag != "" {
		return " and an ownership tag in " + lookup.OwnerTag
	}
	return ""
}
