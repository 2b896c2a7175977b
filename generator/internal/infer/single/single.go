// Package single finds the blocks that can have only one item, where the schema does not say.
//
// The plugin framework declares no max_items, and leaves the limit to a validator.
// So the provider is asked to validate two items in each block, and its refusals are read.
// Descriptions are no guide: their "only one" is nearly always about something else.
package single

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/planewright/planewright/pkg/plugin"
	"github.com/planewright/planewright/pkg/schema"
)

const (
	// maxFields passes over a huge resource, since each validation takes the
	// framework time for every field, even those that are left out.
	maxFields = 2000
	// batchSize resources are asked about at once.
	batchSize = 8
)

// Mark sets MaxItems to 1 on each list or set block of a resource in which the
// provider refuses a second item. It never configures the provider.
//
// After an error, what was learned is marked all the same. The exception is the
// batch in which the provider died or hung, because how far that got is chance.
func Mark(ctx context.Context, provider plugin.Provider, s *schema.Provider) error {
	var first error
	for batch := range slices.Chunk(surveys(provider, s), batchSize) {
		errs := make([]error, len(batch))
		var running sync.WaitGroup
		for i, survey := range batch {
			running.Go(func() {
				if err := survey.run(ctx); err != nil {
					errs[i] = fmt.Errorf("asking which blocks of %s have one item: %w", survey.resource.Name, err)
				}
			})
		}
		running.Wait()
		if err := errors.Join(errs...); err != nil && (errors.Is(err, errSilent) || ctx.Err() != nil || provider.Broken()) {
			return err
		}
		first = cmp.Or(first, cmp.Or(errs...))
		for _, survey := range batch {
			for f := range survey.single {
				f.MaxItems = 1
			}
		}
	}
	return first
}

// surveys has the smallest resources first, so that those of a batch end at about the same time.
func surveys(provider plugin.Provider, s *schema.Provider) []*survey {
	var all []*survey
	for name, resource := range s.Resources {
		if declaresLimits(resource.Body) || !slices.ContainsFunc(resource.Body.Fields, (*schema.Field).IsBlock) {
			continue
		}
		if fields := countFields(resource.Body); fields <= maxFields {
			all = append(all, &survey{provider, plugin.Type{Name: name, Schema: resource}, fields, map[*schema.Field]bool{}})
		}
	}
	slices.SortFunc(all, func(a, b *survey) int {
		return cmp.Or(cmp.Compare(a.fields, b.fields), strings.Compare(a.resource.Name, b.resource.Name))
	})
	return all
}

// declaresLimits knows a resource of SDKv2, whose schema is complete, by the id
// that SDKv2 adds or by a limit, which the framework never declares.
func declaresLimits(body *schema.Shape) bool {
	if id := body.Field("id"); id != nil && id.Optional && id.Computed && id.Description == "" {
		return true
	}
	return slices.ContainsFunc(body.Fields, func(f *schema.Field) bool { return isSequenceBlock(f) && f.MinItems+f.MaxItems > 0 })
}

func countFields(object *schema.Shape) int {
	count := len(object.Fields)
	for _, f := range object.Fields {
		count += countFields(f.Shape.Innermost())
	}
	return count
}
