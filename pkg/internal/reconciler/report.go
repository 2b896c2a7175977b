package reconciler

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/planewright/planewright/pkg/internal/status"
)

// Observed ends a client's Observe. It notes the error, unless that is a conflict, which it returns: the next pass starts afresh.
func (p *Pass) Observed(err error) (conflict error) {
	if kerrors.IsConflict(err) {
		return err
	}
	p.observed = true
	p.Report.Note(err)
	// Crossplane's reconciler takes its metric of the time to readiness from the conditions as they are now.
	p.applyConditions()
	return nil
}

func (p *Pass) applyConditions() {
	mg := p.Object
	for _, c := range p.Report.Conditions {
		switch {
		case c.Type == xpv2.TypeReady && p.Deleting():
		case (c.Type == status.PendingChange || c.Type == status.ValuesOmitted) && c.Status == corev1.ConditionFalse && mg.GetCondition(c.Type).Status == corev1.ConditionUnknown:
		default:
			mg.SetConditions(c.WithObservedGeneration(mg.GetGeneration()))
		}
	}
}

// setConditions corrects the conditions that Crossplane's reconciler is about to write.
func (p *Pass) setConditions() {
	if p.reported = p.observed; !p.observed {
		return
	}
	const between = "; "
	var messages []string
	before := between + p.Visit.Stored.GetCondition(xpv2.TypeSynced).Message + between
	for _, problem := range p.Report.Problems {
		if problem.Err == nil || slices.Contains(messages, problem.Error()) {
			continue
		}
		if messages = append(messages, problem.Error()); !problem.Reported && !strings.Contains(before, between+problem.Error()+between) {
			p.Report.Warn(cmp.Or(problem.Reason, status.CannotObserve), problem.Error())
		}
	}
	if len(messages) > 0 {
		p.Report.Set(xpv2.ReconcileError(errors.New(strings.Join(messages, between))))
	} else if p.Busy() && p.Memory.Failure != nil {
		// A retry is no success yet.
		p.Report.Set(xpv2.ReconcileError(p.Memory.Failure))
	}
	p.applyConditions()
	p.showProgress()
	if now := p.Object.GetCondition(status.PendingChange); now.Status == corev1.ConditionTrue && now.Message != p.Visit.Stored.GetCondition(status.PendingChange).Message {
		p.Report.Tell(status.Reason(status.PendingChange), now.Message)
	}
}

// end sends the events, and brings the next pass forward when this one waits or has a problem.
func (p *Pass) end(result reconcile.Result, succeeded bool, maxRetry time.Duration) reconcile.Result {
	p.Kind.send(p.Object, p.Report.Events, &p.Memory.warned)
	if !succeeded || !p.reported {
		return result
	}
	p.Shown = !p.Busy() && !result.Requeue //nolint:staticcheck // Crossplane's reconciler still uses Requeue.
	if p.Idle = p.Shown && len(p.Report.Problems) == 0; p.Idle {
		p.Kind.LogIdle(p.Object, true)
	}
	var after time.Duration
	after, p.Memory.problems = nextPass(p.Report.Problems, p.Memory.problems, p.PollInterval(), maxRetry)
	if after == 0 || (result.RequeueAfter > 0 && result.RequeueAfter < after) {
		return result
	}
	return reconcile.Result{RequeueAfter: after}
}

// nextPass returns the shortest wait that a problem asks for, or zero, and how many passes in a row have backed off.
func nextPass(problems []status.Problem, backedOff int, poll, maxRetry time.Duration) (after time.Duration, count int) {
	for _, problem := range problems {
		wait := problem.After
		if problem.Err != nil {
			count = max(count, backedOff)
		}
		if problem.NeedsPerson {
			wait = poll
		} else if wait == 0 {
			count = backedOff + 1
			wait = Backoff{First: time.Second, Limit: min(maxRetry, poll)}.After(count)
		}
		after = min(cmp.Or(after, wait), wait)
	}
	return after, count
}

// LogIdle logs a reconcile that read the external object, and had no problem and nothing to do or to wait for.
func (k *Kind) LogIdle(mg resource.Managed, planned bool) {
	k.host.Options.Logger.Debug("The poll found nothing to do", "request", client.ObjectKeyFromObject(mg), "uid", mg.GetUID(), "planned", planned)
}

func (k *Kind) send(mg resource.Managed, events []status.Event, w *warned) {
	for _, e := range events {
		switch {
		case !e.Warning:
			k.host.Events.Event(mg, event.Normal(event.Reason(e.Reason), e.Message))
		case !e.Once || w.first(mg.GetGeneration(), e.Message):
			k.host.Events.Event(mg, event.Warning(event.Reason(e.Reason), errors.New(e.Message)))
		}
	}
}

// warned holds the warnings of one generation, so that each becomes one event.
type warned struct {
	mu         sync.Mutex
	generation int64
	messages   map[string]bool
}

// maxWarnings bounds the warnings of a provider that words each one differently.
const maxWarnings = 20

func (w *warned) first(generation int64, message string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.messages == nil || w.generation != generation {
		w.generation, w.messages = generation, map[string]bool{}
	}
	if w.messages[message] || len(w.messages) >= maxWarnings {
		return false
	}
	w.messages[message] = true
	return true
}

// withoutRequests drops the reconciler's events that an operation was requested.
// It also sends them for a pass that only waited; an operation reports its own end.
type withoutRequests struct{ event.Recorder }

func (r withoutRequests) Event(object runtime.Object, e event.Event) {
	if reason := status.Reason(e.Reason); reason != Create.Done && reason != Update.Done && reason != Delete.Done {
		r.Recorder.Event(object, e)
	}
}

func (r withoutRequests) WithAnnotations(keysAndValues ...string) event.Recorder {
	return withoutRequests{r.Recorder.WithAnnotations(keysAndValues...)}
}
