package providerconfig

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

const shortestDelay = 2 * time.Second

// countDelay is how long new usages are gathered. Each count of a config's users goes through all
// usages, so with a fixed delay, creating many resources would cost the square of their number.
func countDelay(usages int64) time.Duration {
	return min(max(shortestDelay, time.Duration(usages)*3*time.Millisecond), time.Minute)
}

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// batched delays the counts that usages ask for. One that goes may hold up a config's deletion, so its delay is short.
type batched struct {
	handler.EventHandler
	usages atomic.Int64
}

func (b *batched) Create(ctx context.Context, e event.CreateEvent, q queue) {
	b.EventHandler.Create(ctx, e, delaying{q, countDelay(b.usages.Add(1))})
}

func (b *batched) Update(ctx context.Context, e event.UpdateEvent, q queue) {
	b.EventHandler.Update(ctx, e, delaying{q, shortestDelay})
}

func (b *batched) Delete(ctx context.Context, e event.DeleteEvent, q queue) {
	b.usages.Add(-1)
	b.EventHandler.Delete(ctx, e, delaying{q, shortestDelay})
}

type delaying struct {
	queue
	delay time.Duration
}

func (d delaying) Add(request reconcile.Request) { d.AddAfter(request, d.delay) }

// asksForCount is false for a change of a config's status, since each count would then bring about the next. A deletion is a new generation.
func asksForCount(e event.UpdateEvent) bool {
	before, now := e.ObjectOld, e.ObjectNew
	isResync := before.GetResourceVersion() == now.GetResourceVersion()
	return isResync || before.GetUID() != now.GetUID() || before.GetGeneration() != now.GetGeneration() || !slices.Equal(before.GetFinalizers(), now.GetFinalizers())
}
