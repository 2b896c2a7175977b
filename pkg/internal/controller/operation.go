package controller

import (
	"context"
	"errors"
	"fmt"
	"time"

	changelogs "github.com/crossplane/crossplane-runtime/v2/apis/changelogs/proto/v1alpha1"
	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/plugin"
)

// verb is what an operation does, in each of the words that are needed for it.
type verb struct {
	// name is also the key in a resource's timeouts.
	name, past   string
	done, failed event.Reason
	change       changelogs.OperationType
}

var (
	create = verb{"create", "Created", reasonCreated, reasonCannotCreate, changelogs.OperationType_OPERATION_TYPE_CREATE}
	update = verb{"update", "Updated", reasonUpdated, reasonCannotUpdate, changelogs.OperationType_OPERATION_TYPE_UPDATE}
	remove = verb{"delete", "Deleted", reasonDeleted, reasonCannotDelete, changelogs.OperationType_OPERATION_TYPE_DELETE}
)

// operation is a create, an update or a delete. No reconcile and no shutdown cancels it.
type operation struct {
	verb  verb
	limit time.Duration
	call  func(context.Context, lifecycle.Resource) (lifecycle.State, error)
	// settle puts what the call returned into the ledger.
	settle func(lifecycle.State, error) error
	// intent is set for a create.
	intent *intent

	*controller
	key     client.ObjectKey
	ledger  *ledger
	voice   voice
	inputs  digest
	release func()
	// before is the managed resource as it was at the start, and nameBefore the record's name for its object.
	before     resource.Managed
	nameBefore string

	done chan struct{}
	// err is fit to be shown. It may be read once done is closed.
	err error
}

func (op *operation) finished() bool {
	select {
	case <-op.done:
		return true
	default:
		return false
	}
}

// backOff refuses to repeat an operation that has just failed with the same inputs.
func (p *pass) backOff(v verb) error {
	p.reason = v.failed
	f := p.memory.failure
	if f == nil || !time.Now().Before(f.retryAt) || f.inputs != p.fingerprint(v.name) {
		return nil
	}
	p.wakeAfter = time.Until(f.retryAt)
	return f.err
}

// schedule makes op the pass's next operation, if there is room for one.
func (p *pass) schedule(op *operation) error {
	if op.release = p.Operations.Reserve(sleeper{p.controller, p.key}, p.kind.String()+" "+configLane(p.mg)); op.release == nil {
		return p.wait(min(p.Options.PollInterval, maxBackoff))
	}
	op.inputs, p.next = p.fingerprint(op.verb.name), op
	return nil
}

func (p *pass) cancelNext() {
	if p.next != nil {
		p.next.release()
		p.next = nil
	}
}

// start hands the ledger and the provider to the next operation.
func (p *pass) start() {
	op, lease, target := p.next, p.lease, p.resource
	p.next, p.lease, p.memory.operation, p.memory.announced = nil, nil, op, ""
	op.controller, op.key, op.ledger, op.voice, op.done = p.controller, p.key, &p.memory.ledger, p.voice, make(chan struct{})
	op.voice.secrets = append(op.voice.secrets[:0:0], op.voice.secrets...)
	op.before, op.nameBefore, target.Warn = kube.Copy(p.mg), p.memory.record.ExternalName, op.voice.diagnostic
	p.wakeAfter = p.Options.PollInterval
	go func() {
		defer op.release()
		result, err := op.run(target)
		if _, answered := errors.AsType[plugin.Diagnostics](err); err != nil && !answered {
			// It hangs, or has panicked.
			lease.Retire()
		}
		lease.Release()
		op.voice.hide(codec.SecretsIn(op.def.Fields, result.Value))
		op.finish(errors.Join(err, op.settle(result, err)))
	}()
}

func (op *operation) run(target lifecycle.Resource) (result lifecycle.State, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), op.limit)
	defer cancel()
	if op.intent != nil {
		defer op.keepBeating()()
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return op.call(ctx, target)
}

func (op *operation) finish(err error) {
	if err != nil {
		op.err = op.voice.explain(fmt.Errorf("%s failed: %w", op.verb.name, err))
	}
	name := op.ledger.record.ExternalName
	if !op.ledger.gone {
		op.save()
	}
	close(op.done)
	op.wake(op.key)
	if op.err == nil {
		op.voice.tell(op.verb.done, fmt.Sprintf("%s the external resource %q.", op.verb.past, name))
	}
	if logs := op.Options.ChangeLogOptions; logs != nil {
		if name != "" {
			meta.SetExternalName(op.before, name)
		}
		if err := logs.ChangeLogger.Log(context.Background(), op.before, op.verb.change, op.err, nil); err != nil {
			op.Options.Logger.Info("Cannot send a change log entry", "error", err)
		}
	}
}

// awaitOperation is all that a pass does while an operation runs.
func (p *pass) awaitOperation() error {
	if p.memory.operation.verb == create {
		p.condition(xpv2.Creating())
	}
	return p.wait(p.Options.PollInterval)
}

// collectOperation takes the ledger back from an operation that has finished.
func (p *pass) collectOperation() {
	m, op := p.memory, p.memory.operation
	if op == nil {
		return
	}
	if m.operation = nil; op.err == nil {
		m.failure = nil
		if op.verb != create {
			m.loop.applies, m.loop.last = m.loop.applies+1, time.Now()
		}
		return
	}
	count := 1
	if m.failure != nil && m.failure.inputs == op.inputs {
		count += m.failure.count
	}
	m.failure = &failure{err: op.err, count: count, retryAt: time.Now().Add(backoff(count, maxBackoff)), inputs: op.inputs}
	op.voice.warn(op.verb.failed, op.err.Error())
}
