package controller

import (
	"context"
	"sync"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/kinds"
)

const (
	// soon is the wait before a pass that has work to do at once.
	soon       = 50 * time.Millisecond
	maxBackoff = time.Minute
)

// controller reconciles one kind in one scope.
type controller struct {
	*Runtime
	*reconciler.Kind
	def   *kinds.Definition
	hooks config.Hooks

	memories sync.Map // of *memory, by client.ObjectKey
}

type passKey struct{}

func passOf(ctx context.Context) *pass {
	return ctx.Value(passKey{}).(*pass) //nolint:forcetypeassert // Reconcile puts it there.
}

// Reconcile runs one pass through Crossplane's reconciler, unless a quiet poll will do.
func (c *controller) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	p := &pass{controller: c, key: request.NamespacedName}
	// A shutdown must not fall between announcing a create and starting it.
	ctx = context.WithoutCancel(ctx)
	if next := p.pollQuietly(ctx); next > 0 {
		return reconcile.Result{RequeueAfter: next}, nil
	}
	p.visit.BeforeStatus = p.setConditions
	ctx = kube.WithVisit(context.WithValue(ctx, passKey{}, p), &p.visit)
	result, err := c.Crossplane.Reconcile(ctx, request)
	if p.visit.Stored == nil && err == nil {
		c.forget(p.key)
	}
	if err != nil || !p.observed {
		return result, err
	}
	// An operation that has started is about to outdate what was shown.
	if p.reported && p.showed && p.memory.operation == nil && !result.Requeue { //nolint:staticcheck // Crossplane's reconciler still uses Requeue.
		p.memory.shownIn = p.visit.Stored.GetResourceVersion()
		p.noteCalm(result.RequeueAfter)
	}
	return p.nextPass(result), nil
}

// nextPass brings the next pass forward when this one waits or has a problem.
func (p *pass) nextPass(result reconcile.Result) reconcile.Result {
	after := p.wakeAfter
	if p.problem == nil {
		p.memory.problems = 0
	} else if after == 0 {
		p.memory.problems++
		after = reconciler.Backoff(p.memory.problems, min(maxBackoff, p.Options.PollInterval))
	}
	if after == 0 || !p.reported || (result.RequeueAfter > 0 && result.RequeueAfter < after) {
		return result
	}
	return reconcile.Result{RequeueAfter: after}
}

// recall returns nil for a resource that no pass has seen.
func (c *controller) recall(key client.ObjectKey) *memory {
	known, _ := c.memories.Load(key)
	m, _ := known.(*memory)
	return m
}

// forget drops what is known of a resource that is gone. An operation that still
// runs, because someone removed the finalizer, wakes the controller when it ends.
func (c *controller) forget(key client.ObjectKey) {
	c.watchers.Watch(c.target(key), nil, nil)
	if m := c.recall(key); m != nil && !m.busy() {
		c.memories.Delete(key)
	}
}
