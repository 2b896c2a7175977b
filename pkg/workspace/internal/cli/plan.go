package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
)

// changesPending is the exit code of a plan that would do something.
const changesPending = 2

// Plan is a plan in a file.
type Plan struct {
	file string
	// Pending is false if there is nothing to apply. It can be true with no Changes, when only outputs change.
	Pending bool
	Changes []Change
	// Values is the JSON of what the state will hold, as far as that is known.
	Values json.RawMessage
}

// Change is what a plan does to one resource.
type Change struct {
	Address string
	Actions tfjson.Actions
	// ID is that of the object before the change.
	ID string
}

// Creates is true for a replacement too.
func (c Change) Creates() bool { return slices.Contains(c.Actions, tfjson.ActionCreate) }

// Deletes is true for a replacement too.
func (c Change) Deletes() bool { return slices.Contains(c.Actions, tfjson.ActionDelete) }

func (c Change) String() string {
	switch {
	case c.Actions.Replace():
		return "replace " + c.Address
	case c.Actions.NoOp():
		return "import or move " + c.Address
	default:
		return string(c.Actions[0]) + " " + c.Address
	}
}

// Plan plans into a file. It takes no lock: the apply refuses a plan whose state has changed since.
func (s Session) Plan(ctx context.Context, file string, args []string) (*Plan, error) {
	plan := &Plan{file: file}
	err := s.withArguments("plan", args).follow(ctx, func(Progress) {}, "plan", "-lock=false", "-detailed-exitcode", "-out="+file)
	if failure, failed := errors.AsType[*Error](err); !failed || failure.diagnosed || failure.status.ExitCode() != changesPending {
		return plan, err
	}
	text, err := s.withVariables("show").output(ctx, "show", "-no-color", "-json", file)
	if err != nil {
		return nil, err
	}
	var shown tfjson.Plan
	var raw struct {
		Values json.RawMessage `json:"planned_values"`
	}
	if err := cmp.Or(shown.UnmarshalJSON(text), json.Unmarshal(text, &raw)); err != nil {
		return nil, fmt.Errorf("reading the plan: %w", err)
	}
	plan.Pending, plan.Values = true, raw.Values
	for _, c := range shown.ResourceChanges {
		if c.Mode == tfjson.ManagedResourceMode && (!c.Change.Actions.NoOp() || c.Change.Importing != nil || c.PreviousAddress != "") {
			plan.Changes = append(plan.Changes, Change{Address: c.Address, Actions: c.Change.Actions, ID: idOf(c.Change.Before)})
		}
	}
	return plan, nil
}

func idOf(attributes any) string {
	object, _ := attributes.(map[string]any)
	id, _ := object["id"].(string)
	return id
}

// Apply applies a plan.
func (s Session) Apply(ctx context.Context, plan *Plan, args []string, progress func(Progress)) error {
	return s.withArguments("apply", args).follow(ctx, progress, "apply", plan.file)
}
