package reconciler

import (
	"context"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/feature"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/internal/store"
)

// Pass is one run of Crossplane's reconciler for one resource.
type Pass struct {
	Kind   *Kind
	Key    client.ObjectKey
	Visit  kube.Visit
	Object resource.Managed
	Policy managed.ManagementPoliciesChecker
	Memory *Memory
	Report status.Report
	// Shown is set at the end if the status is stored, and no operation is about to outdate it. Idle is set if there was no problem or wait either.
	Shown, Idle bool

	client func(resource.Managed) Client
	// release frees the place that is reserved for an operation.
	release            func()
	observed, reported bool
}

func (p *Pass) begin(mg resource.Managed, m *Memory) {
	p.Object, p.Report.Object, p.Memory = mg, mg, m
	p.Policy = PolicyOf(mg, p.Kind.host.Options.Features.Enabled(feature.EnableBetaManagementPolicies))
	m.collect()
}

// PolicyOf reads a resource's policies as Crossplane's reconciler does. enabled says whether management policies are honoured.
func PolicyOf(mg resource.Managed, enabled bool) managed.ManagementPoliciesChecker {
	if legacy, ok := mg.(resource.LegacyManaged); ok {
		return managed.NewLegacyManagementPoliciesResolver(enabled, mg.GetManagementPolicies(), legacy.GetDeletionPolicy())
	}
	return managed.NewManagementPoliciesResolver(enabled, mg.GetManagementPolicies())
}

// Deleting reports whether the resource was deleted.
func (p *Pass) Deleting() bool { return meta.WasDeleted(p.Object) }

// PollInterval is the resource's own, or else the provider's.
func (p *Pass) PollInterval() time.Duration {
	if own, isSet := meta.GetPollInterval(p.Object); isSet {
		return max(own, time.Second)
	}
	return p.Kind.host.Options.PollInterval
}

// Save writes what changed in the resource's metadata and spec.
func (p *Pass) Save(ctx context.Context) error {
	if err := p.Kind.Client.Update(ctx, p.Object); err != nil {
		return fmt.Errorf("updating the managed resource: %w", err)
	}
	return nil
}

// Held reports whether the stored resource has the finalizer.
func (p *Pass) Held() bool { return meta.FinalizerExists(p.Visit.Stored, managed.FinalizerName) }

// Hold saves the resource with the finalizer. The one of a resource that is being deleted is there already.
func (p *Pass) Hold(ctx context.Context) error {
	meta.AddFinalizer(p.Object, managed.FinalizerName)
	if err := p.Save(ctx); err != nil {
		return err
	}
	return p.TrackUsage(ctx)
}

// TrackUsage keeps the ProviderConfig for as long as the finalizer keeps the resource.
func (p *Pass) TrackUsage(ctx context.Context) error {
	if !p.Held() {
		return nil
	}
	if err := p.Kind.usage.Track(ctx, p.Object); err != nil && (!p.Deleting() || !kerrors.IsForbidden(err)) {
		return fmt.Errorf("tracking the use of the ProviderConfig: %w", err)
	}
	return nil
}

// SetRecordAside moves a record that is of no use out of the way, and says so.
func (p *Pass) SetRecordAside(ctx context.Context, slot *store.Slot, why string) error {
	aside, err := slot.SetAside(ctx)
	if err == nil {
		p.Report.Warn(status.RecordSetAside, p.Report.Sprintf("The record %s. It was moved to the Secret %s.", why, aside))
	}
	return err
}

// Release removes the resource's claim, its record and its finalizer, in that order.
func (p *Pass) Release(ctx context.Context, slot *store.Slot, claim string) error {
	if err := slot.Release(ctx, claim); err != nil {
		return err
	}
	if err := slot.Delete(ctx); err != nil {
		return err
	}
	meta.RemoveFinalizer(p.Object, managed.FinalizerName)
	return client.IgnoreNotFound(p.Save(ctx))
}
