package cli

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/planewright/planewright/generator"
	"github.com/planewright/planewright/generator/internal/model"
)

// reportFile is the form of --report. Keys are only ever added to it.
type reportFile struct {
	Edition    int          `json:"edition"`
	Kinds      []reportKind `json:"kinds"`
	Warnings   []string     `json:"warnings"`
	Clashes    []string     `json:"clashes"`
	Collapsed  []string     `json:"collapsed"`
	NotCarried []string     `json:"notCarried"`
}

type reportKind struct {
	Type        string            `json:"type"`
	DataSource  bool              `json:"dataSource,omitempty"`
	Group       string            `json:"group"`
	Kind        string            `json:"kind"`
	Recovery    string            `json:"recovery"`
	LookedForBy string            `json:"lookedForBy,omitempty"`
	LookupNeeds []string          `json:"lookupNeeds,omitempty"`
	Guessed     bool              `json:"guessed,omitempty"`
	References  []reportReference `json:"references"`
}

type reportReference struct {
	Field     string `json:"field"`
	Target    string `json:"target"`
	Attribute string `json:"attribute"`
	Why       string `json:"why"`
}

// A data source has no object, any more than a kind that lives only in state.
var recoveryNames = map[model.Outcome]string{model.NeverCreates: "state-only", model.FoundAgain: "lookup", model.CreatedAgain: "state-only", model.NeedsPerson: "person"}

func writeReport(file string, r *generator.Report) error {
	out := reportFile{Edition: max(r.Edition, 1), Warnings: lines(r.Warnings), Clashes: lines(r.Clashes), Collapsed: lines(r.Collapsed), NotCarried: lines(r.NotCarried)}
	for _, k := range r.Kinds {
		references := make([]reportReference, len(k.References))
		for i, ref := range k.References {
			references[i] = reportReference(ref)
		}
		out.Kinds = append(out.Kinds, reportKind{
			Type: k.TerraformType, DataSource: k.DataSource, Group: k.Group, Kind: k.Kind, References: references,
			Recovery: recoveryNames[model.Outcome(k.Rung)], LookedForBy: k.LookedForBy, LookupNeeds: k.LookupNeeds, Guessed: k.Guessed,
		})
	}
	text, err := json.MarshalIndent(out, "", " ")
	if err == nil {
		err = os.WriteFile(file, append(text, '\n'), 0o644) //nolint:gosec // It holds no secret.
	}
	if err != nil {
		return fmt.Errorf("writing the report: %w", err)
	}
	return nil
}

func lines(notes []generator.Note) []string {
	all := make([]string, len(notes))
	for i, n := range notes {
		all[i] = n.String()
	}
	return all
}
