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

// difference is a part of a plan that is worth showing. Its Name is the whole path in a manifest.
type difference struct {
	codec.Part
	isResult, forcesReplacement bool
}

func differences(fields kinds.Fields, plan *lifecycle.Plan) (all []difference) {
	for _, change := range codec.Changes(fields, plan.Prior.Value, plan.Planned) {
		if change.Field.Views == 0 || (isEmpty(change.Old) && isEmpty(change.New)) || isNoChange(plan, change) {
			continue
		}
		root, isResult := manifest.ForProvider, change.Field.Views&kinds.ForProvider == 0
		if isResult {
			root = manifest.AtProvider
		}
		for _, part := range change.Parts(fields) {
			part.Name = root.String() + "." + part.Name
			all = append(all, difference{part, isResult, forcesReplacement(plan, part.Change)})
		}
	}
	return all
}

// summarize writes a plan with the manifest's paths: what forces a replacement, the other arguments,
// the results, and one line for all that is unknown. It passes each path and value through mask.
func summarize(fields kinds.Fields, plan *lifecycle.Plan, mask func(string) string) string {
	var causes, arguments, results, unknown []string
	for _, d := range differences(fields, plan) {
		switch path := mask(d.Name); {
		case d.forcesReplacement:
			causes = append(causes, path+": "+d.text(mask)+" (forces replacement)")
		case d.New.IsKnown() && d.isResult:
			results = append(results, path+": "+d.text(mask))
		case d.New.IsKnown():
			arguments = append(arguments, path+": "+d.text(mask))
		case plan.Action != lifecycle.Create:
			unknown = append(unknown, path)
		}
	}
	return strings.Join(slices.Concat([]string{headings[plan.Action]}, causes, arguments, results, sumUp(unknown)), "\n")
}

// text cuts long values to where they begin to differ.
func (d difference) text(mask func(string) string) string {
	before, after := d.Describe()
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
