package controller

import (
	"context"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/manifest"
	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/kinds"
)

// specWriter puts late-initialized values into forProvider, and takes them out again.
type specWriter struct {
	client *kube.Client
	kind   *kinds.Definition
}

func (c *controller) specWriter() specWriter { return specWriter{c.loop.Client, c.engine.Definition} }

// lateInitialize writes the spec under a field manager of its own, by which giveWay knows those values later.
func (w specWriter) lateInitialize(ctx context.Context, p *reconciler.Pass, forProvider map[string]any) error {
	mg := p.Object
	// What an Initialize hook has changed and not saved is no late initialization.
	if !manifest.Spec.Same(mg, p.Visit.Stored) {
		if err := p.Save(ctx); err != nil {
			return err
		}
	}
	err := manifest.ForProvider.Set(mg, forProvider)
	if err == nil {
		err = w.client.Update(ctx, mg, client.FieldOwner(manifest.LateInitManager))
	}
	if err != nil {
		return fmt.Errorf("updating the managed resource: %w", err)
	}
	return w.giveWay(ctx, mg)
}

// giveWay keeps late initialization from outliving the manifest. It must come before an
// Initialize hook, which puts back what it had written under the first release's field manager.
func (w specWriter) giveWay(ctx context.Context, mg resource.Managed) error {
	// A change of the spec would count as a person's consent to a plan that is held.
	if meta.WasDeleted(mg) || mg.GetCondition(status.PendingChange).Reason == status.HeldAfterTakeover {
		return nil
	}
	err := w.saveGivingWay(ctx, mg, true)
	if kerrors.IsInvalid(err) {
		// The CRD requires the list, or it is too long for an annotation.
		err = w.saveGivingWay(ctx, mg, false)
	}
	if err != nil {
		return fmt.Errorf("taking late-initialized values out of the spec: %w", err)
	}
	return nil
}

func (w specWriter) saveGivingWay(ctx context.Context, mg resource.Managed, mayPutAside bool) error {
	if !manifest.IsLateInitialized(mg) {
		return nil
	}
	before := kube.Copy(mg)
	changed, err := manifest.GiveWay(w.kind, mg, mayPutAside)
	if changed && err == nil {
		err = w.client.Update(ctx, mg, client.FieldOwner(manifest.LateInitManager))
	}
	if err != nil {
		manifest.Metadata.Share(mg, before)
		manifest.Spec.Share(mg, before)
	}
	return err
}
