package controller

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/planewright/planewright/pkg/internal/manifest"
	"github.com/planewright/planewright/pkg/workspace/internal/apis/shared"
	"github.com/planewright/planewright/pkg/workspace/internal/cli"
)

func (e *external) showOutputs(ctx context.Context, current cli.State) error {
	public := map[string]any{}
	e.details = managed.ConnectionDetails{}
	for name, output := range current.Outputs {
		// The API server stores no null here.
		if e.details[name] = output.Bytes(); output.Sensitive || string(output.Value) == "null" {
			continue
		}
		// Parsed as the API server does, or the status would differ at each poll.
		var value any
		if err := kjson.Unmarshal(output.Value, &value); err != nil {
			return fmt.Errorf("the output %s: %w", name, err)
		}
		public[name] = value
	}
	if err := e.pass.Report.Fit(e.pass.Object, manifest.AtProvider.String()+".outputs", public); err != nil {
		return err
	}
	var shown map[string]extv1.JSON
	if len(public) > 0 {
		shown = make(map[string]extv1.JSON, len(public))
	}
	for name, value := range public {
		raw, _ := json.Marshal(value) //nolint:errchkjson // It was parsed from JSON.
		shown[name] = extv1.JSON{Raw: raw}
	}
	e.module.workspace.Observation().Outputs = shown
	e.pass.Publish(ctx, e.details, true)
	return nil
}

func (e *external) showPlan(plan *cli.Plan, reason xpv2.ConditionReason) {
	var sum shared.PlanSummary
	var lines []string
	for _, c := range plan.Changes {
		if lines = append(lines, c.String()); c.Creates() {
			sum.Add++
		}
		if c.Deletes() {
			sum.Destroy++
		}
		if c.Actions.Update() {
			sum.Change++
		}
	}
	if len(lines) == 0 {
		lines = []string{"Only the state and its outputs change."}
	}
	e.module.workspace.Observation().Plan = &sum
	e.pass.Report.Pending(reason, fmt.Sprintf("Plan: %d to add, %d to change, %d to destroy.\n%s", sum.Add, sum.Change, sum.Destroy, strings.Join(lines, "\n")))
}

func (e *external) showUpToDate(ctx context.Context) error {
	e.pass.Report.Set(xpv2.Available())
	e.pass.Report.NothingPending()
	e.module.workspace.Observation().Plan = &shared.PlanSummary{}
	e.module.journal.record.Workspace.Converge()
	return e.module.journal.save(ctx)
}
