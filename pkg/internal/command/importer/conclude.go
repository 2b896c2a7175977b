package importer

import (
	"context"
	"fmt"
	"strings"

	"github.com/planewright/planewright/pkg/internal/command/documents"
	"github.com/planewright/planewright/pkg/internal/command/forecast"
	"github.com/planewright/planewright/pkg/internal/command/plan"
	"github.com/planewright/planewright/pkg/internal/command/readonly"
)

// conclude plans what was written, as `plan` would, and sums up.
func (im *importer) conclude(ctx context.Context, all []*object, files []file) (r Result, _ error) {
	secrets, count := secretsOf(files)
	request := plan.Request{Namespace: im.Namespace, Progress: im.Progress}
	request.Documents, request.Faults = documents.Parse(im.SecretsOut, secrets)
	// unsafe has why Terraform should keep an object for now.
	unsafe, byPath, paths := map[*object]string{}, map[string]*object{}, map[readonly.Name]string{}
	for _, f := range files {
		parsed, faults := documents.Parse(f.path, f.manifest)
		request.Documents, request.Faults = append(request.Documents, parsed...), append(request.Faults, faults...)
		if byPath[f.path], paths[readonly.NameOf(im.draft(f.object, nil))] = f.object, f.path; len(f.secrets) > 0 && im.SecretsOut == "" {
			unsafe[f.object] = "has secrets that were not written"
		}
	}
	planned, err := plan.Run(ctx, im.Provider, request)
	if err != nil {
		return r, err
	}
	r.Manifests, r.Secrets = len(files), count
	for _, o := range all {
		if o.failure != nil {
			r.Errors, unsafe[o] = append(r.Errors, Remark{o.source, o.failure.Error()}), "was not imported"
		} else if o.passedOver != "" {
			r.PassedOver, unsafe[o] = append(r.PassedOver, Remark{o.source, o.passedOver}), "was not imported"
		}
		for _, note := range o.notes {
			r.Notes = append(r.Notes, Remark{o.source, note})
		}
	}
	for _, e := range planned.Errors {
		r.Errors, unsafe[byPath[e.File]] = append(r.Errors, Remark{e.String(), e.Message}), "has an error"
	}
	for _, c := range planned.Changes {
		if what := pending(c); what != "" && paths[c.Name] != "" {
			r.NotEmpty = append(r.NotEmpty, Remark{paths[c.Name], what})
			if c.Action != forecast.Update && (c.Action != forecast.Adopt || c.Held != "") {
				unsafe[byPath[paths[c.Name]]] = "would not be adopted as it is"
			}
		}
	}
	var kept []Remark
	r.Released, kept = released(all, unsafe)
	r.Notes = append(r.Notes, kept...)
	return r, nil
}

// pending describes a plan without its values, unless it only takes the object as it is.
func pending(c plan.Change) string {
	if c.Held == "" && len(c.Fields) == 0 && (c.Action == forecast.Adopt || c.Action == forecast.None) {
		return ""
	}
	what := string(c.Action)
	if c.Action == forecast.Adopt && c.Held == "" {
		what = string(forecast.Update)
	}
	var paths []string
	for _, f := range c.Fields {
		paths = append(paths, f.Path)
	}
	if len(paths) > 0 {
		what += " " + strings.Join(paths, ", ")
	}
	if c.Held != "" {
		what += " (held: " + c.Held + ")"
	}
	return what
}

// released returns the resources of the configuration whose instances are all safe. A removed block cannot name only some.
func released(all []*object, unsafe map[*object]string) (blocks []string, kept []Remark) {
	obstacles, seen := map[string]string{}, map[string]bool{}
	for _, o := range all {
		if o.instance != nil && !o.instance.IsData && unsafe[o] != "" {
			obstacles[o.instance.Block()] = o.source + " " + unsafe[o]
		}
	}
	for _, o := range all {
		if o.instance == nil || o.isLeftOut() || seen[o.instance.Block()] {
			continue
		}
		block := o.instance.Block()
		if seen[block] = true; obstacles[block] == "" {
			blocks = append(blocks, block)
		} else {
			kept = append(kept, Remark{block, fmt.Sprintf("It gets no removed block, since %s.", obstacles[block])})
		}
	}
	return blocks, kept
}
