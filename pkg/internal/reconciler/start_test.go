package reconciler

import (
	"context"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource/fake"
	"github.com/crossplane/crossplane-runtime/v2/pkg/test"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrlevent "sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/planewright/planewright/pkg/internal/host"
	"github.com/planewright/planewright/pkg/internal/kube"
)

func TestPollsSpreadOverATenthOfTheirInterval(t *testing.T) {
	k := &Kind{host: &host.Host{Options: controller.DefaultOptions(), Events: event.NewNopRecorder()}}
	k.usage.ProviderConfigUsageCleaner = resource.NewNopProviderConfigUsageCleaner()
	k.host.Options.PollInterval = 100 * time.Second
	k.host.Options.MetricOptions = &controller.MetricOptions{MRMetrics: managed.NewNopMetricRecorder()}
	upToDate := managed.ExternalConnectorFn(func(context.Context, resource.Managed) (managed.ExternalClient, error) {
		return managed.ExternalClientFns{
			ObserveFn: func(context.Context, resource.Managed) (managed.ExternalObservation, error) {
				return managed.ExternalObservation{ResourceExists: true, ResourceUpToDate: true}, nil
			},
			DisconnectFn: func(context.Context) error { return nil },
		}, nil
	})
	mg := &fake.ModernManaged{}
	crossplane := managed.NewReconciler(&fake.Manager{Client: test.NewMockClient(), Scheme: fake.SchemeWith(mg)},
		resource.ManagedKind(fake.GVK(mg)), append(k.options("test"), managed.WithExternalConnector(upToDate))...)

	seconds := map[int]bool{}
	for range 1000 {
		result, err := crossplane.Reconcile(t.Context(), reconcile.Request{})
		if err != nil {
			t.Fatal(err)
		}
		seconds[int(result.RequeueAfter.Seconds())] = true
	}
	if got, want := slices.Sorted(maps.Keys(seconds)), []int{95, 96, 97, 98, 99, 100, 101, 102, 103, 104}; !slices.Equal(got, want) {
		t.Errorf("polls fall in the seconds %v", got)
	}
}

func TestOnlyAnothersChangeToTheDesiredStateStartsAPass(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		told := 0
		filter := r.filter(func(client.ObjectKey) { told++ })
		startsAPass := func(change func()) bool {
			before := r.stored()
			change()
			return filter.Update(ctrlevent.UpdateEvent{ObjectOld: before, ObjectNew: r.stored()})
		}
		equal(t, "our own label", startsAPass(func() {
			r.pass(func(p *Pass) error {
				p.Object.SetLabels(map[string]string{"ours": "a"})
				return p.Save(kube.WithVisit(t.Context(), &p.Visit))
			})
		}), false)
		equal(t, "another's label", startsAPass(func() { r.edit(func(b *bucket) { b.Labels["theirs"] = "a" }) }), true)
		equal(t, "another's finalizer", startsAPass(func() { r.edit(func(b *bucket) { b.Finalizers = nil }) }), false)
		equal(t, "changes that were told", told, 3)
	})
}
