package controller

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/zclconf/go-cty/cty"
	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/internal/state"
	"github.com/planewright/planewright/pkg/kinds"
)

// Why a change is pending, besides the reasons of any kind.
const (
	reasonTakeover   xpv2.ConditionReason = "HeldAfterTakeover"
	reasonUpdateLoop xpv2.ConditionReason = "UpdateLoop"
)

// maxValue bounds each value in the description of a change.
const maxValue = 300

// condition notes a condition for the end of the pass. A later one of the same type wins.
func (p *pass) condition(c xpv2.Condition) { p.conditions = append(p.conditions, c) }

// setConditions corrects the conditions that the reconciler is about to write.
func (p *pass) setConditions(mg resource.Managed) {
	if !p.observed {
		return
	}
	p.reported = true
	stored := p.visit.Stored
	if p.problem != nil && stored.GetCondition(xpv2.TypeSynced).Message != p.problem.Error() && !p.isFailure(p.problem) {
		p.voice.warn(p.reason, p.problem.Error())
	}
	if p.problem == nil && p.memory.operation != nil && p.memory.failure != nil && p.memory.uid == mg.GetUID() {
		// A retry is no success yet.
		p.problem = p.memory.failure.err
	}
	if p.problem != nil {
		p.condition(xpv2.ReconcileError(p.problem))
	}
	for _, c := range p.conditions {
		if c.Type != xpv2.TypeReady || !p.deleting() {
			mg.SetConditions(c.WithObservedGeneration(mg.GetGeneration()))
		}
	}
	if now := mg.GetCondition(reconciler.PendingChange); now.Status == corev1.ConditionTrue && now.Message != stored.GetCondition(reconciler.PendingChange).Message {
		p.voice.tell(reasonPendingChange, now.Message)
	}
}

// isFailure reports whether a problem is that of an operation, which has had its event.
func (p *pass) isFailure(problem error) bool {
	return p.memory.failure != nil && p.memory.failure.err.Error() == problem.Error()
}

// showState shows the recorded object in the status, and notes its connection details.
func (p *pass) showState() error {
	m := p.memory
	if p.condition(xpv2.Available()); m.record.Partial {
		p.condition(xpv2.Creating().WithMessage("The create did not finish. Updates are to do the rest."))
	}
	p.showed = true
	if m.shownIn == p.mg.GetResourceVersion() {
		p.noteConnectionDetails(m.state.Value)
		return nil
	}
	return p.showValue(m.state.Value)
}

func (p *pass) showValue(v cty.Value) error {
	p.noteConnectionDetails(v)
	encoder := codec.Encoder{View: kinds.AtProvider, Secrets: append(codec.SecretsIn(p.def.Fields, v), p.inputs.secrets...).Except(p.finder.Public())}
	return kube.AtProvider.Set(p.mg, encoder.Encode(p.def.Fields, v))
}

// resourceSecrets leaves out the provider's credentials, among which may be a region or an address.
func (p *pass) resourceSecrets() mask.Secrets {
	return append(codec.SecretsIn(p.def.Fields, p.memory.state.Value), p.inputs.secrets...)
}

func (p *pass) pendingChange(reason xpv2.ConditionReason, message string) {
	p.condition(reconciler.Condition(reconciler.PendingChange, corev1.ConditionTrue, reason, p.voice.text(message)))
}

func (p *pass) noPendingChange() {
	if p.mg.GetCondition(reconciler.PendingChange).Status != corev1.ConditionUnknown {
		p.condition(reconciler.Condition(reconciler.PendingChange, corev1.ConditionFalse, "UpToDate", ""))
	}
}

// showPlan shows a plan as Terraform would, with the manifest's paths.
func (p *pass) showPlan(plan *lifecycle.Plan, reason xpv2.ConditionReason) {
	p.hideSecretsOf(lifecycle.State{Value: plan.Planned})
	lines := []string{map[lifecycle.Action]string{lifecycle.Create: "Create:", lifecycle.Update: "Update:", lifecycle.Replace: "Replace:"}[plan.Action]}
	for _, change := range codec.Changes(p.def.Fields, plan.Prior.Value, plan.Planned) {
		field, _ := codec.FieldPath(p.def.Fields, change.Path)
		if change.Field.Views == 0 || (isEmpty(change.Old) && isEmpty(change.New)) || isNoChange(plan, change) || (plan.Action == lifecycle.Create && !change.New.IsKnown()) {
			continue
		}
		root := forProviderPath
		if change.Field.Views&kinds.ForProvider == 0 {
			root = "status.atProvider"
		}
		before, after := change.Describe()
		line := fmt.Sprintf("%s.%s: %s -> %s", root, field, reconciler.Shorten(p.voice.secrets.Text(before), maxValue), reconciler.Shorten(p.voice.secrets.Text(after), maxValue))
		if slices.ContainsFunc(plan.Replace, func(path cty.Path) bool { return overlap(path, change.Path) }) {
			line += " (forces replacement)"
		}
		lines = append(lines, line)
	}
	p.pendingChange(reason, strings.Join(lines, "\n"))
}

func overlap(a, b cty.Path) bool { return a.HasPrefix(b) || b.HasPrefix(a) }

// mentionLeaks never takes the condition back by itself, because it outlives a lost record.
func (p *pass) mentionLeaks() {
	if leaks := p.memory.record.PossibleLeaks; leaks.Count > 0 {
		p.condition(reconciler.Condition(reconciler.PossibleLeaks, corev1.ConditionTrue, "CreateFailedWithoutState",
			describeLeaks(leaks)+" Look for them, then set the annotation "+reconciler.ConfirmAbsentAnnotation+"."))
	}
}

func (p *pass) clearLeaks() {
	p.memory.record.PossibleLeaks = state.Leaks{}
	p.condition(reconciler.Condition(reconciler.PossibleLeaks, corev1.ConditionFalse, "ConfirmedAbsent", ""))
}

func describeLeaks(leaks state.Leaks) string {
	times := make([]string, len(leaks.Times))
	for i, t := range leaks.Times {
		times[i] = t.UTC().Format(time.RFC3339)
	}
	return fmt.Sprintf("Failed creates that may have left an object that nothing manages: %d. They began at %s.", leaks.Count, strings.Join(times, ", "))
}
