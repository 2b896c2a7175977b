package providerconfig

import (
	"context"
	"sync/atomic"
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// countDelay is how long changes of usages are gathered. Each count of a config's users goes through
// all usages, so with a fixed delay, creating many resources would cost the square of their number.
func countDelay(usages int64) time.Duration {
	return min(max(2*time.Second, time.Duration(usages)*3*time.Millisecond), time.Minute)
}

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// batched delays the counts that usages ask for. A config that is deleted is counted at once.
type batched struct {
	handler.EventHandler
	usages atomic.Int64
}

func (b *batched) Create(ctx context.Context, e event.CreateEvent, q queue) {
	b.EventHandler.Create(ctx, e, delaying{q, countDelay(b.usages.Add(1))})
}

func (b *batched) Update(ctx context.Context, e event.UpdateEvent, q queue) {
	b.EventHandler.Update(ctx, e, delaying{q, countDelay(b.usages.Load())})
}

func (b *batched) Delete(ctx context.Context, e event.DeleteEvent, q queue) {
	b.EventHandler.Delete(ctx, e, delaying{q, countDelay(b.usages.Add(-1))})
}

type delaying struct {
	queue
	delay time.Duration
}

func (d delaying) Add(request reconcile.Request) { d.AddAfter(request, d.delay) }
