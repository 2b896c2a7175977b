package engine

import (
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/record"
)

func TestIsFreshlyCreated(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*Known)
		want   bool
	}{
		"a create":              {func(*Known) {}, true},
		"a half-made object":    {func(k *Known) { k.Record.Partial = true }, true},
		"a successor":           {func(k *Known) { k.Record.Retired = &record.Record{} }, true},
		"a half-made successor": {func(k *Known) { k.Record.Partial, k.Record.Retired = true, &record.Record{} }, false},
		"once it is read":       {func(k *Known) { k.Seen = true }, false},
		"once it is published":  {func(k *Known) { k.NewObject = false }, false},
		"a namesake":            {func(k *Known) { k.Record.Title.By = ownership.Refused }, false},
		"no state":              {func(k *Known) { k.State = lifecycle.State{} }, false},
	} {
		k := Known{NewObject: true, State: lifecycle.State{Value: cty.EmptyObjectVal}, Record: record.Record{Title: ownership.Title{By: ownership.Created}}}
		if c.change(&k); k.IsFreshlyCreated() != c.want {
			t.Errorf("%s: want %v", name, c.want)
		}
	}
}
