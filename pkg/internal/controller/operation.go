package controller

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/internal/pool"
	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/internal/store"
	"github.com/planewright/planewright/pkg/plugin"
)

var (
	verbs = map[engine.Action]reconciler.Verb{
		engine.Create: reconciler.Create, engine.Update: reconciler.Update, engine.Replace: reconciler.Delete, engine.Delete: reconciler.Delete,
	}
	// loopBackoff is for a difference that applying does not remove.
	loopBackoff = reconciler.Backoff{Free: 1, First: time.Minute, Limit: time.Hour}
)

// operation makes the call that the engine has prepared, and stores its result.
type operation struct {
	*engine.Operation
	controller *controller
	ledger     *ledger
	loan       *pool.Loan
	// claimed is when a create claimed its name.
	claimed time.Time
}

// prepare does all that must precede an operation and can be repeated.
func (e *external) prepare(ctx context.Context, a *engine.Assessment) (*operation, error) {
	p, op := e.pass, &operation{Operation: a.Operation, controller: e.controller, ledger: &e.memory.ledger}
	if a.MakeWay {
		// Long enough for a resource that waits for the claim to try again.
		p.Memory.Failures.NotBefore = time.Now().Add(2 * min(maxRetry, e.Options.PollInterval))
	}
	if left := p.Memory.Successes.Left(op.Difference, loopBackoff); left > 0 {
		p.Report.Pending(status.UpdateLoop, a.Summary)
		return nil, status.Because(status.CannotUpdate, status.RetryAfter(left, mask.Errorf(
			"update loop: %s still differed after %d applies. Write the value as the cloud reports it, or name the field in the annotation %s",
			op.Fields, p.Memory.Successes.Count, annotation.LeaveAlone)))
	}
	err := p.BackOff(op.Inputs, maxRetry)
	if err == nil {
		err = p.Reserve()
	}
	if err == nil && op.Action == engine.Create {
		err = e.announce(ctx, op)
	}
	if err != nil {
		return nil, status.Because(verbs[op.Action].Failed, err)
	}
	return op, nil
}

// start hands the ledger and the instance to the operation, if there is one.
func (e *external) start() {
	if op := e.next; op != nil {
		op.loan, e.loan, e.next = e.loan, nil, nil
		e.pass.Start(reconciler.Operation{Verb: verbs[op.Action], Inputs: op.Inputs, Change: op.Difference, Run: op.run, Store: op.store})
	}
}

func (op *operation) run(job *reconciler.Job) error {
	known, verb := &op.ledger.known, verbs[op.Action]
	state, err := op.call(job)
	if _, answered := errors.AsType[plugin.Diagnostics](err); err != nil && !answered {
		// It hangs, or has panicked.
		op.loan.Retire()
	}
	op.loan.Release()
	err = errors.Join(err, op.Conclude(known, engine.Result{State: state, Err: err, Interrupted: op.controller.Operations.Interrupted()}, &job.Report))
	name := known.Record.ExternalName
	if name != "" {
		meta.SetExternalName(job.Object, name)
	}
	if err != nil {
		return fmt.Errorf("%s failed: %w", verb.Name, err)
	}
	job.Report.Tell(verb.Done, job.Report.Sprintf(verb.Past+" the external resource %q.", cmp.Or(op.OldName, name)))
	return nil
}

func (op *operation) call(job *reconciler.Job) (_ lifecycle.State, err error) {
	c := op.controller
	limit := c.OperationTimeout
	if op.Timeout > 0 {
		// Providers apply a timeout to each of an operation's waits.
		limit = 2*op.Timeout + c.Heartbeat()
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	if op.Action == engine.Create {
		defer op.keepBeating()()
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	target := c.engine.Resource(op.loan.Provider(), job.Report.Diagnostic)
	if op.Plan == nil {
		return target.Delete(ctx, op.Prior)
	}
	return target.Apply(ctx, op.Plan)
}

// keepBeating shows other processes that the create still runs, until stop is called.
func (op *operation) keepBeating() (stop func()) {
	quit := make(chan struct{})
	go func() {
		for {
			select {
			case <-quit:
				return
			case <-time.After(op.controller.Heartbeat()):
			}
			op.ledger.known.Record.Beat()
			ctx, cancel := context.WithTimeout(context.Background(), reconciler.WriteTimeout)
			_ = op.write(ctx) // The next beat, or the result, tries again.
			cancel()
		}
	}()
	return func() { quit <- struct{}{} }
}

func (op *operation) write(ctx context.Context) error {
	ours := op.ledger.known.Record
	return op.ledger.slot.Overwrite(ctx, ours, func(stored *record.Record) bool { return op.MayOverwrite(stored, &ours) })
}

func (op *operation) store(ctx context.Context, job *reconciler.Job) error {
	l, r := op.ledger, op.ledger.known.Record
	if l.known.Gone {
		return nil
	}
	switch err := l.stored(op.write(ctx)); {
	case l.refused != nil && r.State != nil && r.ExternalName != "":
		return op.storeName(ctx, job)
	case l.refused != nil:
		return l.refused
	case !errors.Is(err, store.ErrTakenOver):
		return err
	}
	// The record is the other process's now, but an object that was created for nothing must leave a trace.
	if op.Action == engine.Create && r.State != nil {
		aside, err := l.slot.SaveAside(ctx, r)
		if err != nil {
			return err
		}
		job.Report.Warn(status.PossibleLeak, job.Report.Sprintf("%q was created after another process had taken this resource over, and is not managed. Its state is in the Secret %s.", r.ExternalName, aside))
	}
	l.known = engine.Known{}
	return nil
}

// storeName keeps at least the external name of an object whose record is refused.
// Passes can then publish its secrets and go on trying, unless the process is ending.
func (op *operation) storeName(ctx context.Context, job *reconciler.Job) error {
	r := op.ledger.known.Record
	patch, err := json.Marshal(map[string]any{"metadata": map[string]any{"uid": r.UID, "annotations": map[string]string{
		annotation.ExternalName: r.ExternalName, annotation.CreateSucceeded: annotation.Marks{Object: job.Object}.OutcomeAt(r.Created),
	}}})
	if err == nil {
		err = op.controller.Manager.GetClient().Patch(ctx, kube.Copy(job.Object), client.RawPatch(types.MergePatchType, patch))
	}
	switch {
	case err != nil && !kerrors.IsNotFound(err) && !kerrors.IsInvalid(err):
		return fmt.Errorf("%s; setting the external name: %w", op.ledger.refused.Error(), err)
	case op.controller.Operations.Draining():
		return op.ledger.refused
	default:
		return nil
	}
}
