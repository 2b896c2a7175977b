package render

import (
	"encoding/json"
	"io"

	"github.com/planewright/planewright/pkg/internal/command/forecast"
	"github.com/planewright/planewright/pkg/internal/command/plan"
)

// Programs read these, so keys are only ever added.
type (
	jsonPlan struct {
		Changes    []jsonChange `json:"changes"`
		Errors     []jsonError  `json:"errors,omitempty"`
		Warnings   []string     `json:"warnings,omitempty"`
		PassedOver int          `json:"passedOver,omitempty"`
	}
	jsonChange struct {
		APIVersion   string          `json:"apiVersion"`
		Kind         string          `json:"kind"`
		Namespace    string          `json:"namespace"`
		Name         string          `json:"name"`
		ExternalName string          `json:"externalName,omitempty"`
		Action       forecast.Action `json:"action"`
		Held         *string         `json:"held"`
		Cause        plan.Cause      `json:"cause,omitempty"`
		Fields       []jsonField     `json:"fields"`
		Notes        []string        `json:"notes,omitempty"`
	}
	jsonField struct {
		Path              string     `json:"path"`
		Old               any        `json:"old"`
		New               any        `json:"new"`
		ForcesReplacement bool       `json:"forcesReplacement"`
		Cause             plan.Cause `json:"cause"`
	}
	jsonError struct {
		File     string `json:"file,omitempty"`
		Line     int    `json:"line,omitempty"`
		Resource string `json:"resource,omitempty"`
		Message  string `json:"message"`
	}
)

// JSON writes a plan for a program.
func JSON(w io.Writer, r plan.Result) error {
	out := jsonPlan{Changes: []jsonChange{}, Warnings: r.Warnings, PassedOver: r.PassedOver}
	for _, c := range r.Changes {
		change := jsonChange{
			APIVersion: c.APIVersion, Kind: c.Kind.Kind, Namespace: c.Key.Namespace, Name: c.Key.Name, ExternalName: c.ExternalName,
			Action: c.Action, Fields: []jsonField{}, Notes: c.Notes,
		}
		if c.Held != "" {
			change.Held = &c.Held
		}
		if c.Action != forecast.None {
			change.Cause = c.Cause
		}
		for _, f := range c.Fields {
			change.Fields = append(change.Fields, jsonField{f.Path, f.Old, f.New, f.ForcesReplacement, f.Cause})
		}
		out.Changes = append(out.Changes, change)
	}
	for _, e := range r.Errors {
		out.Errors = append(out.Errors, jsonError{e.File, e.Line, e.Resource, e.Message})
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(out)
}
