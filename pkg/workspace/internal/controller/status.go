package controller

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/workspace/internal/apis/shared"
	"github.com/planewright/planewright/pkg/workspace/internal/cli"
	"github.com/planewright/planewright/pkg/workspace/internal/source"
	"github.com/planewright/planewright/pkg/workspace/internal/workdir"
)

const (
	reasonPossibleLeak event.Reason = "PossibleLeak"
	// maxLost is longer than other messages, since every address in it counts.
	maxLost    = 32 << 10
	maxBackoff = 5 * time.Minute
)

// explain returns an error that is fit to be shown.
func (p *pass) explain(err error) error { return errors.New(p.text(err.Error())) }

func (p *pass) text(message string) string {
	return reconciler.Shorten(p.secrets.Text(message), reconciler.MaxMessage)
}

func (p *pass) warn(reason event.Reason, message string) {
	p.Events.Event(p.mg, event.Warning(reason, errors.New(p.text(message))))
}

func (p *pass) tell(reason event.Reason, message string) {
	p.Events.Event(p.mg, event.Normal(reason, p.text(message)))
}

// note makes an error the pass's problem, and decides when to look again.
func (p *pass) note(err error) {
	m := p.memory
	if err == nil {
		m.problems = 0
		return
	}
	p.problem = p.explain(err)
	if m.problems++; p.wakeAfter == 0 {
		p.wakeAfter = reconciler.Backoff(m.problems, min(maxBackoff, p.pollInterval()))
	}
	// An operation has had its event.
	if (m.last == nil || !errors.Is(err, m.last.err)) && p.problem.Error() != p.mg.GetCondition(xpv2.TypeSynced).Message {
		p.warn("CannotObserveExternalResource", err.Error())
	}
}

// setConditions corrects what the reconciler is about to write.
func (p *pass) setConditions(resource.Managed) {
	if p.reported = p.observed; p.problem != nil {
		p.condition(xpv2.ReconcileError(p.problem))
	}
}

func (p *pass) condition(c xpv2.Condition) {
	p.mg.SetConditions(c.WithObservedGeneration(p.mg.GetGeneration()))
}

func (p *pass) setReady(c xpv2.Condition) {
	if !p.deleting() {
		p.condition(c)
	}
}

func (p *pass) showSource(origin workdir.Origin) {
	shown := p.mg.Observation()
	shown.Checksum, shown.RemoteSource, shown.Revision, shown.StateSecret = origin.Checksum, "", "", ""
	if address := p.inputs.Module; p.inputs.Source == shared.Remote {
		shown.RemoteSource, shown.Revision = mask.Secrets(source.Secrets(address)).Text(address), cmp.Or(origin.Commit, origin.Checksum)
	}
	if !p.tree.Backend {
		shown.StateSecret = fmt.Sprintf("%s/tfstate-%s-%s", p.RecordNamespace, p.session.Workspace, p.stateSuffix())
	}
}

func (p *pass) showOutputs(ctx context.Context, current cli.State) error {
	var public map[string]extv1.JSON
	p.details = managed.ConnectionDetails{}
	for name, output := range current.Outputs {
		// The API server stores no null here.
		if p.details[name] = output.Bytes(); output.Sensitive || string(output.Value) == "null" {
			continue
		}
		raw, err := asStored(output.Value)
		if err != nil {
			return fmt.Errorf("the output %s: %w", name, err)
		}
		if public == nil {
			public = map[string]extv1.JSON{}
		}
		public[name] = extv1.JSON{Raw: raw}
	}
	p.mg.Observation().Outputs = public
	secret, err := p.Connection(ctx, p.mg)
	if err != nil {
		return err
	}
	return p.Rewrite(ctx, p.mg, secret, p.details, true)
}

// asStored spells a value as the API server does, or the status would differ at each poll.
func asStored(raw []byte) ([]byte, error) {
	var value any
	if err := kjson.Unmarshal(raw, &value); err != nil {
		return nil, err
	}
	return json.Marshal(value)
}

func (p *pass) showPlan(plan *cli.Plan, reason xpv2.ConditionReason) {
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
	message := p.text(fmt.Sprintf("Plan: %d to add, %d to change, %d to destroy.\n%s", sum.Add, sum.Change, sum.Destroy, strings.Join(lines, "\n")))
	if message != p.mg.GetCondition(reconciler.PendingChange).Message {
		p.tell(event.Reason(reconciler.PendingChange), message)
	}
	p.mg.Observation().Plan = &sum
	p.condition(reconciler.Condition(reconciler.PendingChange, corev1.ConditionTrue, reason, message))
}

func (p *pass) showUpToDate(ctx context.Context) error {
	p.setReady(xpv2.Available())
	if p.mg.GetCondition(reconciler.PendingChange).Status != corev1.ConditionUnknown {
		p.condition(reconciler.Condition(reconciler.PendingChange, corev1.ConditionFalse, "UpToDate", ""))
	}
	p.mg.Observation().Plan, p.journal.Creating = &shared.PlanSummary{}, false
	return p.journal.save(ctx)
}

// showLost never takes the condition back by itself, because it outlives a lost record.
func (p *pass) showLost() {
	if lost := p.journal.Lost; len(lost) > 0 {
		message := reconciler.Shorten(p.secrets.Text(describeLost(lost)), maxLost)
		p.condition(reconciler.Condition(reconciler.PossibleLeaks, corev1.ConditionTrue, "ApplyCutShort", message+" Look for them, then set the annotation "+reconciler.ConfirmAbsentAnnotation+"."))
	} else if p.leaksConfirmed {
		p.condition(reconciler.Condition(reconciler.PossibleLeaks, corev1.ConditionFalse, "ConfirmedAbsent", ""))
	}
}
