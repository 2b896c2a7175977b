package kube_test

import (
	"context"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpfake "github.com/crossplane/crossplane-runtime/v2/pkg/resource/fake"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/manifest"
)

func TestUpdateSendsEachKindOfChangeAloneAndOnce(t *testing.T) {
	for name, tc := range map[string]struct {
		change func(*testing.T, resource.Managed)
		patch  string
	}{
		"a new label": {
			func(_ *testing.T, mg resource.Managed) { meta.AddLabels(mg, map[string]string{"a": "b"}) },
			`{"metadata":{"labels":{"a":"b"},"resourceVersion":"999"}}`,
		},
		"an annotation": {
			func(_ *testing.T, mg resource.Managed) { meta.AddAnnotations(mg, map[string]string{"a": "b"}) },
			`{"metadata":{"annotations":{"a":"b"},"resourceVersion":"999"}}`,
		},
		"an owner": {
			func(_ *testing.T, mg resource.Managed) {
				meta.AddOwnerReference(mg, metav1.OwnerReference{APIVersion: "v1", Kind: "K", Name: "n", UID: "u"})
			},
			`{"metadata":{"ownerReferences":[{"apiVersion":"v1","kind":"K","name":"n","uid":"u"}],"resourceVersion":"999"}}`,
		},
		"a finalizer": {
			func(_ *testing.T, mg resource.Managed) { mg.SetFinalizers([]string{"example.org/a"}) },
			`{"metadata":{"finalizers":["example.org/a"],"resourceVersion":"999"}}`,
		},
		"the spec": {
			func(t *testing.T, mg resource.Managed) { setSize(t, manifest.ForProvider, mg, 1<<53+1) },
			`{"metadata":{"resourceVersion":"999"},"spec":{"forProvider":{"size":9007199254740993}}}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			inBothForms(t, func(t *testing.T, c *cluster) {
				ctx, v, mg := c.visit()
				tc.change(t, mg)
				must(t, c.Update(ctx, mg))
				must(t, c.Update(ctx, mg))
				equal(t, "writes", c.writes, []string{"patch " + tc.patch})
				equal(t, "the versions in memory and in the visit", []string{mg.GetResourceVersion(), v.Stored.GetResourceVersion()}, []string{"1000", "1000"})
			})
		})
	}
}

func TestUpdateRemovesTheLastLabel(t *testing.T) {
	inBothForms(t, func(t *testing.T, c *cluster) {
		ctx, _, mg := c.visit()
		meta.RemoveLabels(mg, "old")
		must(t, c.Update(ctx, mg))
		equal(t, "labels", len(c.stored().Labels), 0)
	})
}

func TestUpdateSendsNothingUnlessMetadataOrSpecChanged(t *testing.T) {
	inBothForms(t, func(t *testing.T, c *cluster) {
		ctx, _, mg := c.visit()
		meta.AddLabels(mg, map[string]string{"old": "label"})
		meta.RemoveAnnotations(mg, "absent")
		setSize(t, manifest.ForProvider, mg, 1)
		mg.SetConditions(xpv2.Available())
		must(t, c.Update(ctx, mg))
		equal(t, "writes", c.writes, nil)
	})
}

func TestUpdateKeepsTheStatusInMemoryForALaterWrite(t *testing.T) {
	inBothForms(t, func(t *testing.T, c *cluster) {
		ctx, v, mg := c.visit()
		mg.SetConditions(xpv2.Available())
		setSize(t, manifest.AtProvider, mg, 5)
		setSize(t, manifest.ForProvider, mg, 2)
		must(t, c.Update(ctx, mg))
		equal(t, "writes", c.writes, []string{`patch {"metadata":{"resourceVersion":"999"},"spec":{"forProvider":{"size":2}}}`})
		equal(t, "Ready in the visit", v.Stored.GetCondition(xpv2.TypeReady).Status, corev1.ConditionUnknown)

		must(t, c.Status().Update(ctx, mg))
		equal(t, "the stored size", c.stored().Status.AtProvider.Size, 5)
		equal(t, "the stored Ready", c.stored().GetCondition(xpv2.TypeReady).Status, corev1.ConditionTrue)
	})
}

func TestWritesConflictWithAChangeSinceTheRead(t *testing.T) {
	inBothForms(t, func(t *testing.T, c *cluster) {
		ctx, v, mg := c.visit()
		c.edit(func(o *typed) { o.Spec.ForProvider.Size = 3 })
		setSize(t, manifest.ForProvider, mg, 2)
		setSize(t, manifest.AtProvider, mg, 5)
		equal(t, "Update conflicts", kerrors.IsConflict(c.Update(ctx, mg)), true)
		equal(t, "the status conflicts", kerrors.IsConflict(c.Status().Update(ctx, mg)), true)
		equal(t, "the stored size", c.stored().Spec.ForProvider.Size, 3)
		equal(t, "the size in the visit", sizeIn(t, manifest.ForProvider, v.Stored), "1")
		equal(t, "the status in memory", sizeIn(t, manifest.AtProvider, mg), "5")
	})
}

func TestOutsideAVisitWholeObjectsAreWritten(t *testing.T) {
	c := newCluster(t, &typed{})
	o := c.stored()
	o.Spec.ForProvider.Size = 2
	must(t, c.Update(t.Context(), o))
	o.Status.AtProvider.Size = 3
	must(t, c.Status().Update(t.Context(), o))
	equal(t, "the sizes", []int64{c.stored().Spec.ForProvider.Size, c.stored().Status.AtProvider.Size}, []int64{2, 3})
}

func TestAUsageIsCreatedWithItsFinalizerAndMayExist(t *testing.T) {
	var finalizers []string
	c := kube.NewClient(interceptor.NewClient(nil, interceptor.Funcs{
		Create: func(_ context.Context, _ client.WithWatch, o client.Object, _ ...client.CreateOption) error {
			finalizers = o.GetFinalizers()
			return kerrors.NewAlreadyExists(corev1.Resource("any"), o.GetName())
		},
	}), gvk)
	must(t, c.Create(t.Context(), &xpfake.ProviderConfigUsage{}))
	equal(t, "the usage's finalizers", finalizers, []string{resource.ProviderConfigUsageFinalizer})
	equal(t, "a Secret that exists is an error", kerrors.IsAlreadyExists(c.Create(t.Context(), &corev1.Secret{})), true)
	equal(t, "the Secret's finalizers", finalizers, nil)
}
