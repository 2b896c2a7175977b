package reconciler

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/planewright/planewright/pkg/internal/background"
	"github.com/planewright/planewright/pkg/internal/store"
)

// createWith starts a create that takes a second, names its object, and stores its result with the given function.
func (r *rig) createWith(store func() error) {
	r.pass(func(p *Pass) error {
		must(r.t, p.Reserve())
		p.Start(Operation{Verb: Create, Store: func(context.Context, *Job) error { return store() }, Run: func(job *Job) error {
			time.Sleep(time.Second)
			meta.SetExternalName(job.Object, "b-123")
			return nil
		}})
		return nil
	})
}

var owedBucket = []background.Result{{Operation: "create", Kind: bucketKind.GroupKind().String(), Resource: "team/b", ExternalName: "b-123"}}

func TestAForbiddenResultIsOwedUntilItIsStored(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		allowed := time.Now().Add(time.Hour)
		r.createWith(func() error {
			if time.Now().Before(allowed) {
				return kerrors.NewForbidden(corev1.Resource("secrets"), "r", errors.New("no role"))
			}
			return nil
		})
		time.Sleep(time.Hour - time.Minute)
		equal(t, "unstored", r.host.Operations.Unstored(), owedBucket)
		equal(t, "events", r.events.take(), []string{
			`first Warning CannotCreateExternalResource: The result of the create waits to be stored: secrets "r" is forbidden: no role`,
		})
		time.Sleep(time.Hour)
		equal(t, "unstored in the end", r.host.Operations.Unstored(), nil)
		equal(t, "wakes", r.wakes.take(), []string{"team/b"})
	})
}

func TestAnOwedResultHidesAnImportedSecret(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.edit(func(b *bucket) { meta.SetExternalName(b, "hunter2") })
		r.pass(func(p *Pass) error {
			p.Report.Hide("hunter2")
			must(t, p.Reserve())
			p.Start(Operation{Verb: Update, Store: func(context.Context, *Job) error { return store.ErrRefused }, Run: func(*Job) error { time.Sleep(time.Second); return nil }})
			return nil
		})
		r.host.Operations.Drain()
		synctest.Wait()
		equal(t, "the name", r.host.Operations.Unstored()[0].ExternalName, "(sensitive)")
	})
}

func TestARefusedResultIsLeftToPassesUnlessTheProcessEnds(t *testing.T) {
	for draining, want := range map[bool][]background.Result{false: nil, true: owedBucket} {
		withRig(t, func(t *testing.T, r *rig) {
			r.createWith(func() error { return store.ErrRefused })
			if !draining {
				time.Sleep(time.Minute)
			}
			equal(t, "abandoned", r.host.Operations.Drain(), 0)
			synctest.Wait()
			equal(t, fmt.Sprint("unstored with a drain: ", draining), r.host.Operations.Unstored(), want)
		})
	}
}
