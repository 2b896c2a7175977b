package kube_test

import (
	"errors"
	"testing"

	kerrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/manifest"
)

func (c *cluster) writeSize(size int64) {
	c.t.Helper()
	ctx, _, mg := c.visit()
	setSize(c.t, manifest.ForProvider, mg, size)
	must(c.t, c.Update(ctx, mg))
}

func TestAReadHasItsKindAndLeavesACopyInTheVisit(t *testing.T) {
	inBothForms(t, func(t *testing.T, c *cluster) {
		_, v, mg := c.visit()
		equal(t, "the kind", mg.GetObjectKind().GroupVersionKind(), gvk)
		setSize(t, manifest.ForProvider, mg, 2)
		equal(t, "the size in the visit", sizeIn(t, manifest.ForProvider, v.Stored), "1")
	})
}

func TestAReadNeverGoesBehindOurOwnWrite(t *testing.T) {
	inBothForms(t, func(t *testing.T, c *cluster) {
		// The cache stays at version 999, which as a text sorts after ours.
		c.freezeCache()
		c.writeSize(2)
		ctx, _, mg := c.visit()
		equal(t, "the size after a patch", sizeIn(t, manifest.ForProvider, mg), "2")

		setSize(t, manifest.AtProvider, mg, 3)
		must(t, c.Status().Update(ctx, mg))
		for range 2 {
			_, _, mg = c.visit()
			equal(t, "the size after a write of the status", sizeIn(t, manifest.AtProvider, mg), "3")
			// What is not written must not reach the next read.
			setSize(t, manifest.AtProvider, mg, 4)
		}
	})
}

func TestAReadShowsAChangeAfterOurOwnWrite(t *testing.T) {
	inBothForms(t, func(t *testing.T, c *cluster) {
		c.writeSize(2)
		c.edit(func(o *typed) { o.Spec.ForProvider.Size = 3 })
		_, _, mg := c.visit()
		equal(t, "the size", sizeIn(t, manifest.ForProvider, mg), "3")
	})
}

func TestOnlyVersionsUpToOurLastWriteCountAsSeen(t *testing.T) {
	inBothForms(t, func(t *testing.T, c *cluster) {
		equal(t, "before any write", c.Cached(c.stored()), false)
		c.writeSize(2)
		first := c.stored()
		c.writeSize(3)
		equal(t, "our earlier write", c.Cached(first), true)
		equal(t, "our last write", c.Cached(c.stored()), true)
		equal(t, "that version once it is forgotten", c.Cached(c.stored()), false)

		c.writeSize(4)
		c.edit(func(o *typed) { o.Spec.ForProvider.Size = 5 })
		equal(t, "another's write", c.Cached(c.stored()), false)
	})
}

func TestADeletedResourceIsGoneOnceOurFinalizerIs(t *testing.T) {
	inBothForms(t, func(t *testing.T, c *cluster) {
		must(t, c.direct.Delete(t.Context(), c.stored()))
		c.freezeCache()
		ctx, _, mg := c.visit()
		mg.SetFinalizers([]string{"example.org/theirs"})
		must(t, c.Update(ctx, mg))

		v := &kube.Visit{}
		equal(t, "it is not found", kerrors.IsNotFound(c.Get(kube.WithVisit(t.Context(), v), key, kube.Copy(c.blank))), true)
		equal(t, "the visit has it", v.Stored != nil, false)
	})
}

func TestOurWriteOutlastsAFailedReadButNotItsResource(t *testing.T) {
	inBothForms(t, func(t *testing.T, c *cluster) {
		first := c.stored()
		c.edit(func(o *typed) { o.Finalizers = nil })
		c.writeSize(2)
		c.err = errDown
		equal(t, "the read fails", errors.Is(c.Get(t.Context(), key, kube.Copy(c.blank)), errDown), true)
		equal(t, "the write is remembered", c.Cached(first), true)

		c.err = nil
		must(t, c.direct.Delete(t.Context(), c.stored()))
		equal(t, "it is not found", kerrors.IsNotFound(c.Get(t.Context(), key, kube.Copy(c.blank))), true)
		equal(t, "the write is still remembered", c.Cached(first), false)
	})
}
