// Package reconciler is the loop that generated kinds and the Workspace share. It puts a
// kind under Crossplane's managed reconciler, gives each run of that a Pass, runs operations
// in the background, and turns what a pass reports into conditions, events and the next retry.
//
// Crossplane's reconciler knows only "exists" and "up to date". A pass that has to wait, or
// has a problem, tells it that there is nothing to do, and puts the truth in the conditions
// just before they are written.
package reconciler

import (
	"context"
	"fmt"
	"reflect"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/host"
	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/providerconfig"
)

// Kind is one kind of managed resource in one scope.
type Kind struct {
	GVK    schema.GroupVersionKind
	Client *kube.Client
	// Wake is set by Start.
	Wake func(client.ObjectKey)

	host       *host.Host
	crossplane *managed.Reconciler
	usage      providerconfig.Usage
	blank      resource.Managed
	list       resource.ManagedList
	departures departures
}

// NewKind takes a kind that is in the host's scheme.
func NewKind(h *host.Host, gvk schema.GroupVersionKind) (k *Kind, err error) {
	scheme := h.Manager.GetScheme()
	mg, isManaged := kube.Blank(scheme, gvk).(resource.Managed)
	list, isList := kube.Blank(scheme, kube.ListOf(gvk)).(resource.ManagedList)
	if !isManaged || !isList {
		return nil, fmt.Errorf("%s is not registered as a managed resource", gvk)
	}
	k = &Kind{GVK: gvk, Client: kube.NewClient(h.Manager.GetClient(), gvk), host: h, blank: mg, list: list}
	k.Client.Secrets = h.Secrets
	h.CountRecords(gvk, mg)
	_, namespaced := mg.(resource.ModernManaged)
	k.usage, err = h.ConfigKinds.Usage(k.Client, namespaced)
	return k, err
}

// Peek returns a shallow copy of a cached resource, which must not be changed. It is blank if there is none.
func (k *Kind) Peek(ctx context.Context, key client.ObjectKey) resource.Managed {
	mg := reflect.New(reflect.TypeOf(k.blank).Elem()).Interface().(resource.Managed) //nolint:forcetypeassert // It has the type of one.
	mg.GetObjectKind().SetGroupVersionKind(k.GVK)
	_ = k.host.Manager.GetCache().Get(ctx, key, mg, client.UnsafeDisableDeepCopy)
	mg.GetObjectKind().SetGroupVersionKind(k.GVK)
	return mg
}
