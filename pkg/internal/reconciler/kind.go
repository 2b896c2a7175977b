// Package reconciler puts a kind under Crossplane's managed reconciler, and has what
// generated kinds and the Workspace do alike around it.
package reconciler

import (
	"context"
	"fmt"
	"reflect"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/feature"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/host"
	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/providerconfig"
)

// Kind is one kind of managed resource in one scope.
type Kind struct {
	GVK        schema.GroupVersionKind
	Namespaced bool
	Client     *kube.Client
	// Crossplane and Wake are set by Start.
	Crossplane *managed.Reconciler
	Wake       func(client.ObjectKey)

	host  *host.Host
	usage providerconfig.Usage
	blank resource.Managed
	list  resource.ManagedList
}

// NewKind takes a kind that is in the host's scheme.
func NewKind(h *host.Host, gvk schema.GroupVersionKind) (k *Kind, err error) {
	scheme := h.Manager.GetScheme()
	object, _ := scheme.New(gvk)
	mg, isManaged := object.(resource.Managed)
	object, _ = scheme.New(gvk.GroupVersion().WithKind(gvk.Kind + "List"))
	list, isList := object.(resource.ManagedList)
	if !isManaged || !isList {
		return nil, fmt.Errorf("%s is not registered as a managed resource", gvk)
	}
	k = &Kind{GVK: gvk, Client: kube.NewClient(h.Manager.GetClient(), gvk), host: h, blank: mg, list: list}
	_, k.Namespaced = mg.(resource.ModernManaged)
	k.usage, err = h.ConfigKinds.Usage(k.Client, k.Namespaced)
	return k, err
}

// Peek returns a shallow copy of a cached resource, which must not be changed. It is blank if there is none.
func (k *Kind) Peek(ctx context.Context, key client.ObjectKey) resource.Managed {
	mg := reflect.New(reflect.TypeOf(k.blank).Elem()).Interface().(resource.Managed) //nolint:forcetypeassert // It has the type of one.
	_ = k.host.Manager.GetCache().Get(ctx, key, mg, client.UnsafeDisableDeepCopy)
	mg.GetObjectKind().SetGroupVersionKind(k.GVK)
	return mg
}

// Policy returns what may be done with a resource.
func (k *Kind) Policy(mg resource.Managed) managed.ManagementPoliciesChecker {
	enabled := k.host.Options.Features.Enabled(feature.EnableBetaManagementPolicies)
	if legacy, ok := mg.(resource.LegacyManaged); ok {
		return managed.NewLegacyManagementPoliciesResolver(enabled, mg.GetManagementPolicies(), legacy.GetDeletionPolicy())
	}
	return managed.NewManagementPoliciesResolver(enabled, mg.GetManagementPolicies())
}

// TrackUsage keeps the ProviderConfig of a resource that has its finalizer.
func (k *Kind) TrackUsage(ctx context.Context, mg resource.Managed) error {
	if err := k.usage.Track(ctx, mg); err != nil && (!meta.WasDeleted(mg) || !kerrors.IsForbidden(err)) {
		return fmt.Errorf("tracking the use of the ProviderConfig: %w", err)
	}
	return nil
}

// Save writes what changed in a resource's metadata and spec.
func (k *Kind) Save(ctx context.Context, mg resource.Managed) error {
	if err := k.Client.Update(ctx, mg); err != nil {
		return fmt.Errorf("updating the managed resource: %w", err)
	}
	return nil
}

// Backoff is one second after the first failure, and doubles up to a limit.
func Backoff(failures int, limit time.Duration) time.Duration {
	return min(time.Second<<min(failures-1, 20), limit)
}
