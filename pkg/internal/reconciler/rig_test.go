package reconciler

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/feature"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpfake "github.com/crossplane/crossplane-runtime/v2/pkg/resource/fake"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/planewright/planewright/pkg/internal/background"
	"github.com/planewright/planewright/pkg/internal/host"
	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/store"
)

const poll = 10 * time.Minute

var bucketKey = client.ObjectKey{Namespace: "team", Name: "b"}

// rig is the loop, Crossplane's reconciler and a fake API server that has one bucket.
type rig struct {
	// The client's own memory counts its passes.
	Loop[int]
	t   *testing.T
	api client.Client
	// observation is what the client tells Crossplane's reconciler.
	observation managed.ExternalObservation
	calls       []string
	tracked     int
	trackErr    error

	events, wakes journal
}

// withRig runs a test on a fake clock. There is room for one operation.
func withRig(t *testing.T, test func(*testing.T, *rig)) {
	synctest.Test(t, func(t *testing.T) {
		scheme := runtime.NewScheme()
		must(t, corev1.AddToScheme(scheme))
		must(t, coordinationv1.AddToScheme(scheme))
		scheme.AddKnownTypeWithName(bucketKind, &bucket{})
		api := fake.NewClientBuilder().WithScheme(scheme).WithStatusSubresource(&bucket{}).WithGlobalResourceVersionCounter().Build()
		r := &rig{t: t, api: api, observation: managed.ExternalObservation{ResourceExists: true, ResourceUpToDate: true}}
		h := &host.Host{
			Manager: idleManager{&xpfake.Manager{Client: api, Scheme: scheme}, api}, Options: controller.DefaultOptions(), Events: &r.events,
			Records:    &store.Store{Client: api, Versions: api, Namespace: "records"},
			Operations: background.NewRunner(1, time.Minute, nil),
		}
		h.Options.PollInterval = poll
		h.Options.Features.Enable(feature.EnableBetaManagementPolicies)
		h.Options.MetricOptions = &controller.MetricOptions{MRMetrics: managed.NewMRMetricRecorder()}
		r.Kind, r.MaxRetry = &Kind{GVK: bucketKind, Client: kube.NewClient(api, bucketKind), host: h, blank: &bucket{}}, time.Minute
		r.usage.ProviderConfigUsageCleaner = resource.NewNopProviderConfigUsageCleaner()
		r.usage.Track = func(context.Context, resource.Managed) error {
			r.tracked++
			return r.trackErr
		}
		r.Wake = func(key client.ObjectKey) { r.wakes.add(key.String()) }
		must(t, r.Start(nil, nil, managed.WithInitializers(), managed.WithPollIntervalHook(func(_ resource.Managed, d time.Duration) time.Duration { return d })))
		r.create("first")
		test(t, r)
	})
}

// idleManager starts no workers, since a test runs each pass itself.
type idleManager struct {
	manager.Manager
	reader client.Reader
}

func (m idleManager) GetAPIReader() client.Reader { return m.reader }

func (idleManager) Add(manager.Runnable) error { return nil }

// pass runs one pass, and returns the wait that it asks for.
func (r *rig) pass(s step) time.Duration {
	r.t.Helper()
	_, result := r.run(s)
	return result.RequeueAfter
}

func (r *rig) run(s step) (*Pass, reconcile.Result) {
	r.t.Helper()
	p, result, err := r.Run(r.t.Context(), reconcile.Request{NamespacedName: bucketKey}, func(p *Pass, passes *int) Client {
		*passes++
		return &scripted{rig: r, pass: p, step: s}
	})
	must(r.t, err)
	return p, result
}

func (r *rig) create(uid types.UID) {
	r.t.Helper()
	must(r.t, r.api.Create(r.t.Context(), &bucket{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: bucketKey.Namespace, Name: bucketKey.Name, UID: uid, Generation: 1, CreationTimestamp: metav1.Now(), Finalizers: []string{managed.FinalizerName},
		},
		Spec: xpv2.ManagedResourceSpec{ManagementPolicies: xpv2.ManagementPolicies{xpv2.ManagementActionAll}},
	}))
}

// stored has no UID if the bucket is gone.
func (r *rig) stored() *bucket {
	r.t.Helper()
	b := &bucket{}
	must(r.t, client.IgnoreNotFound(r.api.Get(r.t.Context(), bucketKey, b)))
	return b
}

func (r *rig) edit(change func(*bucket)) {
	r.t.Helper()
	b := r.stored()
	change(b)
	must(r.t, r.api.Update(r.t.Context(), b))
}

func (r *rig) allow(actions ...xpv2.ManagementAction) {
	r.t.Helper()
	r.edit(func(b *bucket) { b.Spec.ManagementPolicies = actions })
}

func (r *rig) delete() {
	r.t.Helper()
	must(r.t, r.api.Delete(r.t.Context(), r.stored()))
}

// deleteByForce is a person who removes the finalizer.
func (r *rig) deleteByForce() {
	r.t.Helper()
	r.edit(func(b *bucket) { b.Finalizers = nil })
	r.delete()
}

// synced returns the stored condition's status, and its message if it has one.
func (r *rig) synced() string {
	r.t.Helper()
	c := r.stored().GetCondition(xpv2.TypeSynced)
	if c.Message == "" {
		return string(c.Status)
	}
	return fmt.Sprintf("%s: %s", c.Status, c.Message)
}

// journal takes lines from passes and from operations.
type journal struct {
	mu    sync.Mutex
	lines []string
}

func (j *journal) add(line string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.lines = append(j.lines, line)
}

// take returns the lines since it was last called.
func (j *journal) take() (lines []string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	lines, j.lines = j.lines, nil
	return lines
}

func (j *journal) Event(object runtime.Object, e event.Event) {
	j.add(fmt.Sprintf("%s %s %s: %s", object.(client.Object).GetUID(), e.Type, e.Reason, e.Message))
}

func (j *journal) WithAnnotations(...string) event.Recorder { return j }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
