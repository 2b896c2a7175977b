package reconciler

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	changelogs "github.com/crossplane/crossplane-runtime/v2/apis/changelogs/proto/v1alpha1"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/types"

	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/status"
)

// Verb is what an operation does, in each of the words that are needed for it.
type Verb struct {
	Name, Past string
	// The reasons of events are those that Crossplane's reconciler uses.
	Done, Failed status.Reason
	change       changelogs.OperationType
}

// The verbs.
var (
	Create = Verb{"create", "Created", "CreatedExternalResource", status.CannotCreate, changelogs.OperationType_OPERATION_TYPE_CREATE}
	Update = Verb{"update", "Updated", "UpdatedExternalResource", status.CannotUpdate, changelogs.OperationType_OPERATION_TYPE_UPDATE}
	Delete = Verb{"delete", "Deleted", "DeletedExternalResource", status.CannotDelete, changelogs.OperationType_OPERATION_TYPE_DELETE}
)

// Operation changes the cloud, in the background. No reconcile cancels it.
type Operation struct {
	Verb Verb
	// A failure is counted under Inputs, and a success under Change, if that is set.
	Inputs, Change string
	// Run has the resource's record to itself. Store is then called until it has written the result.
	Run   func(*Job) error
	Store func(context.Context, *Job) error
}

// Job is what a running operation has in the place of the pass that started it.
type Job struct {
	// Object is a copy of the resource as it was at the start.
	Object resource.Managed
	Report status.Report
}

// running is all that a later pass needs of an operation, since thousands may wait to be collected.
type running struct {
	uid            types.UID
	verb           Verb
	inputs, change string
	started        time.Time
	// answered is closed when the call has ended, and done when its result is stored too.
	answered, done chan struct{}
	// awaited is set while the pass that started it will see its end, and needs no waking.
	awaited atomic.Bool
	// These may be read once done is closed. err is fit to be shown.
	err error
	at  time.Time
}

func (r *running) ended() bool {
	if r == nil {
		return true
	}
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}

// collect takes the outcome of an operation that has ended. That of a predecessor is dropped.
func (m *Memory) collect() {
	op := m.running
	if op == nil || !op.ended() {
		return
	}
	switch m.running = nil; {
	case op.uid != m.uid:
	case op.err != nil:
		m.Failure = op.err
		m.Failures.Add(op.inputs, op.at)
	default:
		if m.Failure, m.Failures = nil, (Streak{}); op.change != "" {
			m.Successes.Add(op.change, op.at)
		}
	}
}

// Busy reports whether an operation has the record. That does not change by itself during a pass.
func (p *Pass) Busy() bool { return p.Memory.running != nil }

// AwaitOperation is all that a busy pass does. The operation wakes the resource when it ends.
func (p *Pass) AwaitOperation() error {
	op := p.Memory.running
	if op.verb == Create && op.uid == p.Memory.uid {
		p.Report.Set(xpv2.Creating())
	}
	if left := op.untilLong(); left > 0 {
		return status.Wait(left)
	}
	return status.Wait(p.PollInterval())
}

// BackOff refuses to repeat an operation that has just failed with the same inputs.
func (p *Pass) BackOff(inputs string, limit time.Duration) error {
	if left := p.Memory.Failures.Left(inputs, Backoff{First: time.Second, Limit: limit}); left > 0 {
		return status.Problem{Err: p.Memory.Failure, Reported: true, After: left}
	}
	return nil
}

// Reserve takes the place of an operation, before that is announced anywhere. If there is no room, the resource is woken later.
func (p *Pass) Reserve() error {
	k := p.Kind
	if p.release = k.host.Operations.Reserve(waiter{k, p.Key}, k.GVK.String()+" "+ConfigOf(p.Object)); p.release == nil {
		return status.Wait(min(p.PollInterval(), time.Minute))
	}
	return nil
}

// Start starts an operation in the place that Reserve took.
func (p *Pass) Start(op Operation) {
	k, key, release, warned := p.Kind, p.Key, p.release, &p.Memory.warned
	job := &Job{Object: kube.Copy(p.Object), Report: status.Report{Fields: p.Report.Fields, Secrets: slices.Clone(p.Report.Secrets)}}
	job.Report.Object = job.Object
	r := &running{uid: p.Memory.uid, verb: op.Verb, inputs: op.Inputs, change: op.Change, started: time.Now(), answered: make(chan struct{}), done: make(chan struct{})}
	p.Memory.running, p.release = r, nil
	p.Report.Note(p.AwaitOperation())
	go func() {
		defer release()
		if r.err = k.runLogged(op, job); r.err != nil {
			job.Report.Warn(op.Verb.Failed, r.err.Error())
		}
		close(r.answered)
		k.storeResult(op, job, warned)
		r.at = time.Now()
		if close(r.done); !r.awaited.Load() {
			k.Wake(key)
		}
		if logs := k.host.Options.ChangeLogOptions; logs != nil {
			if err := logs.ChangeLogger.Log(context.Background(), job.Object, op.Verb.change, r.err, nil); err != nil {
				k.host.Options.Logger.Info("Cannot send a change log entry", "error", err)
			}
		}
	}()
}

// Finish waits a while for the call that the pass has started. If that succeeds, the pass leaves the status to a second one, which follows at once.
// It waits longer for the result to be stored, since a slow API server is best spared a write.
func (p *Pass) Finish(patience time.Duration) {
	op := p.Memory.running
	// A second pass has no third, so an object that is gone after each create cannot keep a worker.
	if p.Visit.Unwritten != nil {
		return
	}
	op.awaited.Store(true)
	if !closesWithin(op.answered, patience) || !closesWithin(op.done, WriteTimeout/2) {
		if op.awaited.Store(false); !op.ended() {
			return
		}
	}
	p.Memory.collect()
	p.Report.Note(status.Problem{Err: p.Memory.Failure, Reported: true, After: status.Soon})
	p.Visit.StatusFollows = p.Memory.Failure == nil
}

func closesWithin(signal chan struct{}, limit time.Duration) bool {
	select {
	case <-signal:
		return true
	case <-time.After(limit):
		return false
	}
}
