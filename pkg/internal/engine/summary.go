package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/manifest"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/kinds"
)

const (
	// maxValue bounds each value in the summary of a change, and leadIn is how much of two long ones is shown before they differ.
	maxValue, leadIn = 300, 40
	maxUnknownNamed  = 3
)

var headings = map[lifecycle.Action]string{lifecycle.Create: "Create:", lifecycle.Update: "Update:", lifecycle.Replace: "Replace:"}

// summarize writes a plan with the manifest's paths: what forces a replacement, the other arguments,
// the results, and one line for all that is unknown. It passes each path and value through mask.
func summarize(fields kinds.Fields, plan *lifecycle.Plan, mask func(string) string) string {
	var causes, arguments, results, unknown []string
	for _, change := range codec.Changes(fields, plan.Prior.Value, plan.Planned) {
		if change.Field.Views == 0 || (isEmpty(change.Old) && isEmpty(change.New)) || isNoChange(plan, change) {
			continue
		}
		root, others := manifest.ForProvider, &arguments
		if change.Field.Views&kinds.ForProvider == 0 {
			root, others = manifest.AtProvider, &results
		}
		for _, part := range change.Parts(fields) {
			path := mask(root.String() + "." + part.Name)
			switch {
			case forcesReplacement(plan, part.Change):
				causes = append(causes, path+": "+difference(part, mask)+" (forces replacement)")
			case part.New.IsKnown():
				*others = append(*others, path+": "+difference(part, mask))
			case plan.Action != lifecycle.Create:
				unknown = append(unknown, path)
			}
		}
	}
	return strings.Join(slices.Concat([]string{headings[plan.Action]}, causes, arguments, results, sumUp(unknown)), "\n")
}

// difference cuts long values to where they begin to differ.
func difference(part codec.Part, mask func(string) string) string {
	before, after := part.Describe()
	before, after = mask(before), mask(after)
	same := 0
	for same < min(len(before), len(after)) && before[same] == after[same] {
		same++
	}
	if skip := same - leadIn; skip > 0 && max(len(before), len(after)) > maxValue {
		before, after = "…"+strings.ToValidUTF8(before[skip:], ""), "…"+strings.ToValidUTF8(after[skip:], "")
	}
	return status.Shorten(before, maxValue) + " -> " + status.Shorten(after, maxValue)
}

func sumUp(unknown []string) []string {
	if len(unknown) == 0 {
		return nil
	}
	line := "Known after apply: " + strings.Join(unknown[:min(len(unknown), maxUnknownNamed)], ", ")
	if more := len(unknown) - maxUnknownNamed; more > 0 {
		line += fmt.Sprintf(" and %d more", more)
	}
	return []string{line}
}
