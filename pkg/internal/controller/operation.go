package controller

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/plugin"
)

// operation is a create, an update or a delete. No reconcile and no shutdown cancels it.
type operation struct {
	verb  reconciler.Verb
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
	release func()
	// before is the managed resource as it was at the start, and nameBefore the record's name for its object.
	before     resource.Managed
	nameBefore string

	outcome *outcome
}

// outcome is all that a later pass needs of an operation. The operation itself holds on to
// the whole pass that started it, and thousands may wait to be collected.
type outcome struct {
	verb   reconciler.Verb
	inputs digest
	done   chan struct{}
	// err is fit to be shown. It may be read once done is closed.
	err error
}

func (o *outcome) finished() bool {
	select {
	case <-o.done:
		return true
	default:
		return false
	}
}

// backOff refuses to repeat an operation that has just failed with the same inputs.
func (p *pass) backOff(v reconciler.Verb) error {
	p.reason = v.Failed
	f := p.memory.failure
	if f == nil || !time.Now().Before(f.retryAt) || f.inputs != p.fingerprint(v.Name) {
		return nil
	}
	p.wakeAfter = time.Until(f.retryAt)
	return f.err
}

// schedule makes op the pass's next operation, if there is room for one.
func (p *pass) schedule(op *operation) error {
	if op.release = p.Reserve(p.mg); op.release == nil {
		return p.wait(min(p.Options.PollInterval, maxBackoff))
	}
	op.outcome, p.next = &outcome{verb: op.verb, inputs: p.fingerprint(op.verb.Name), done: make(chan struct{})}, op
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
	p.next, p.lease, p.memory.operation, p.memory.announced = nil, nil, op.outcome, ""
	op.controller, op.key, op.ledger, op.voice = p.controller, p.key, &p.memory.ledger, p.voice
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
		err = op.voice.explain(fmt.Errorf("%s failed: %w", op.verb.Name, err))
	}
	name := op.ledger.record.ExternalName
	if !op.ledger.gone {
		op.save()
	}
	op.outcome.err = err
	close(op.outcome.done)
	op.Wake(op.key)
	if err == nil {
		op.voice.tell(op.verb.Done, fmt.Sprintf("%s the external resource %q.", op.verb.Past, name))
	}
	if name != "" {
		meta.SetExternalName(op.before, name)
	}
	op.LogChange(op.before, op.verb, err)
}

// awaitOperation is all that a pass does while an operation runs.
func (p *pass) awaitOperation() error {
	if p.memory.operation.verb == reconciler.Create {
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
		if op.verb != reconciler.Create {
			m.loop.applies, m.loop.last = m.loop.applies+1, time.Now()
		}
		return
	}
	count := 1
	if m.failure != nil && m.failure.inputs == op.inputs {
		count += m.failure.count
	}
	m.failure = &failure{err: op.err, count: count, retryAt: time.Now().Add(reconciler.Backoff(count, maxBackoff)), inputs: op.inputs}
	p.voice.warn(op.verb.Failed, op.err.Error())
}
