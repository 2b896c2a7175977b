package config

import (
	"errors"
	"fmt"
	"reflect"
)

// LatestEdition is the latest set of defaults. An edition's defaults never change.
const LatestEdition = 2

// Inference has the settings of edition 2. Each switch is on unless it is false.
type Inference struct {
	// Preset applies the rules and hints that ship with Planewright for a provider of this name.
	Preset *bool `json:"preset,omitempty"`
	// OwnerTag lets an inferred lookup put a tag on the objects that are created.
	OwnerTag *bool `json:"ownerTag,omitempty"`
	// FallbackLookup is the guess of each kind that it fits, and for which no other is inferred.
	FallbackLookup *Lookup `json:"fallbackLookup,omitempty"`
}

func (r *resolver) checkEdition(p *Provider) {
	if p.Edition < 0 || p.Edition > LatestEdition {
		r.fail(place{"edition"}, fmt.Errorf("must be 1 to %d in this release, not %d", LatestEdition, p.Edition))
	}
	if l, at := p.Infer.FallbackLookup, (place{"infer", "fallbackLookup"}); l != nil && r.wellFormedLookup(at, l) && !l.Guess {
		r.fail(at, errors.New("needs guess: true"))
	}
	for key, value := range map[string]any{"infer": p.Infer, "nameHints": p.NameHints, "referenceHints": p.ReferenceHints, "exampleHints": p.ExampleHints} {
		if p.Edition < 2 && !reflect.ValueOf(value).IsZero() {
			r.fail(place{key}, errors.New("needs edition: 2, since the first edition infers nothing"))
		}
	}
}
