package kube_test

import (
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource/fake"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/manifest"
)

func TestAVanishedResourceIsReadAndWrittenInMemory(t *testing.T) {
	inBothForms(t, func(t *testing.T, c *cluster) {
		_, _, last := c.visit()
		last.SetDeletionTimestamp(new(metav1.Now()))
		c.edit(func(namesake *typed) { namesake.Spec.ForProvider.Size = 9 })
		ctx, mg := kube.WithVisit(t.Context(), &kube.Visit{Vanished: last}), kube.Copy(c.blank)
		must(t, c.Get(ctx, key, mg))
		equal(t, "the size that is read", sizeIn(t, manifest.ForProvider, mg), "1")

		setSize(t, manifest.ForProvider, mg, 2)
		must(t, c.Update(ctx, mg))
		setSize(t, manifest.AtProvider, mg, 3)
		must(t, c.Status().Update(ctx, mg))
		equal(t, "the sizes in memory", []string{sizeIn(t, manifest.ForProvider, last), sizeIn(t, manifest.AtProvider, last)}, []string{"2", "3"})
		// The API server does not know this kind, and would fail.
		must(t, c.Create(ctx, &fake.ProviderConfigUsage{}))

		mg.SetFinalizers(nil)
		must(t, c.Update(ctx, mg))
		equal(t, "gone without the finalizer", kerrors.IsNotFound(c.Get(ctx, key, mg)), true)
		equal(t, "writes", c.writes, nil)
		_, _, namesake := c.visit()
		equal(t, "the namesake's size", sizeIn(t, manifest.ForProvider, namesake), "9")
	})
}
