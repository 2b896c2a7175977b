package reconciler

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/planewright/planewright/pkg/internal/kube"
)

// Client is a kind's part of one pass.
type Client interface {
	managed.ExternalClient
	// Published is called after Observe, whatever the policies allow, and before Create or Update.
	Published()
	// LetGo removes all that is kept of a resource that was deleted or orphaned. No operation runs then.
	LetGo(ctx context.Context) error
}

// Memory is what the loop keeps of one resource between passes.
type Memory struct {
	// Failure is the error of the last operation, and Failures counts those with the same inputs.
	Failure  error
	Failures Streak
	// Successes counts the operations that have made the same change.
	Successes Streak

	uid     types.UID
	running *running
	// problems counts the passes in a row that had one.
	problems int
	warned   warned
}

// Forget follows a plan without changes, after which earlier operations say nothing of the next.
func (m *Memory) Forget() { m.Failure, m.Failures, m.Successes = nil, Streak{}, Streak{} }

type memories[M any] struct {
	shared Memory
	own    M
}

// Loop runs the passes of one kind, whose client keeps an M of each resource.
type Loop[M any] struct {
	*Kind
	// MaxRetry is the longest wait after a problem.
	MaxRetry     time.Duration
	memories     sync.Map // of *memories[M], by client.ObjectKey
	loggedErrors sync.Map // of string, by client.ObjectKey
}

func (l *Loop[M]) recall(key client.ObjectKey) *memories[M] {
	known, _ := l.memories.Load(key)
	m, _ := known.(*memories[M])
	return m
}

// Recall returns nil for a resource that no pass has seen.
func (l *Loop[M]) Recall(key client.ObjectKey) *M {
	if m := l.recall(key); m != nil {
		return &m.own
	}
	return nil
}

// memoriesOf gives a namesake nothing of its predecessor's but an operation to wait for, which has the same record.
func (l *Loop[M]) memoriesOf(key client.ObjectKey, uid types.UID) *memories[M] {
	m := l.recall(key)
	if m == nil || m.shared.uid != uid {
		fresh := &memories[M]{shared: Memory{uid: uid}}
		if m != nil {
			fresh.shared.running = m.shared.running
		}
		m = fresh
		l.memories.Store(key, m)
	}
	return m
}

// Run runs a pass through Crossplane's reconciler, and a second if Finish asks for it. It returns the last.
// newClient is not called for a resource that is gone or paused.
func (l *Loop[M]) Run(ctx context.Context, request reconcile.Request, newClient func(*Pass, *M) Client) (*Pass, reconcile.Result, error) {
	p := &Pass{Kind: l.Kind, Key: request.NamespacedName}
	result, err := l.run(ctx, p, newClient)
	if p.Visit.StatusFollows {
		p = &Pass{Kind: l.Kind, Key: p.Key, Visit: kube.Visit{Unwritten: p.Object}}
		result, err = l.run(ctx, p, newClient)
	}
	return p, result, err
}

func (l *Loop[M]) run(ctx context.Context, p *Pass, newClient func(*Pass, *M) Client) (reconcile.Result, error) {
	v, err := l.vanishedAt(ctx, p.Key)
	if err != nil {
		return reconcile.Result{}, err
	} else if v != nil {
		p.Visit.Vanished = v.object
	}
	defer func() {
		if p.release != nil {
			p.release()
		}
	}()
	p.Visit.BeforeStatus = p.setConditions
	var c Client
	p.client = func(mg resource.Managed) Client {
		if c == nil {
			m := l.memoriesOf(p.Key, mg.GetUID())
			p.begin(mg, &m.shared)
			c = newClient(p, &m.own)
		}
		return c
	}
	result, err := l.crossplane.Reconcile(kube.WithVisit(context.WithValue(ctx, passKey{}, p), &p.Visit), reconcile.Request{NamespacedName: p.Key})
	l.logNewError(p)
	// An operation that still runs, because someone removed the finalizer, wakes the loop when it ends.
	if m := l.recall(p.Key); m != nil && p.Visit.Stored == nil && err == nil && m.shared.running.ended() {
		l.memories.Delete(p.Key)
	}
	if p.Object != nil {
		result = p.end(result, err == nil, l.MaxRetry)
	}
	if v != nil {
		l.afterVanished(ctx, v, p, err != nil || !result.IsZero())
	}
	return result, err
}

type passKey struct{}

// ClientOf returns the client of the pass that a context belongs to.
func ClientOf(ctx context.Context, object resource.Object) Client {
	return passOf(ctx).client(object.(resource.Managed)) //nolint:forcetypeassert // The reconciler has nothing else.
}

func passOf(ctx context.Context) *Pass {
	return ctx.Value(passKey{}).(*Pass) //nolint:forcetypeassert // Run puts it there.
}

// throughPass has Crossplane's reconciler call the client of the pass.
var throughPass = []managed.ReconcilerOption{
	managed.WithExternalConnector(managed.ExternalConnectorFn(func(ctx context.Context, mg resource.Managed) (managed.ExternalClient, error) {
		return ClientOf(ctx, mg), nil
	})),
	// A client adds the finalizer itself, once there is something to lose.
	managed.WithFinalizer(resource.FinalizerFns{
		AddFinalizerFn: func(ctx context.Context, object resource.Object) error {
			ClientOf(ctx, object).Published()
			return nil
		},
		RemoveFinalizerFn: func(ctx context.Context, object resource.Object) error {
			if c := ClientOf(ctx, object); !passOf(ctx).Busy() {
				return c.LetGo(ctx)
			}
			return fmt.Errorf("the deletion waits: %s", passOf(ctx).Memory.running)
		},
	}),
}
