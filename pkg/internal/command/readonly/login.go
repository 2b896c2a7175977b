package readonly

import (
	"context"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/internal/reference"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/plugin"
)

// Managed returns a copy of a resource in the form that the controller and hooks work on.
func (p *Provider) Managed(kind *Kind, object *unstructured.Unstructured) (resource.Managed, error) {
	mg, isManaged := kube.Blank(p.Scheme, kind.GroupVersionKind).(resource.Managed)
	if !isManaged {
		return nil, fmt.Errorf("%s is not registered as a managed resource", kind.GroupVersionKind)
	}
	object, err := p.Cluster.Convert(object, kind.GroupVersion().String())
	if err != nil {
		return nil, err
	}
	return mg, recast(object, mg)
}

// LogIn borrows an instance of the Terraform provider for a resource's ProviderConfig.
func (v *View) LogIn(ctx context.Context, mg resource.Managed) (_ engine.Login, release func(), _ error) {
	settings, err := v.configs.Resolve(ctx, mg)
	if err != nil {
		return engine.Login{}, nil, err
	}
	borrow := func(ctx context.Context, key string) (plugin.Provider, func(), error) {
		loan, err := v.pool.Acquire(ctx, key, settings.Value)
		if err != nil {
			return nil, nil, fmt.Errorf("configuring the Terraform provider: %w", (&status.Report{Secrets: settings.Secrets}).Explain(err))
		}
		return loan.Provider(), loan.Release, nil
	}
	instance, release, err := borrow(ctx, settings.Key)
	return engine.Login{
		Instance: instance, Settings: settings.Value, Key: settings.Key, Identity: settings.Identity, Config: reconciler.ConfigOf(mg), Variant: settings.Variant, Secrets: settings.Secrets,
		Spare: func(ctx context.Context) (plugin.Provider, func(), error) { return borrow(ctx, settings.Key+"/spare") },
	}, release, err
}

// Targets reads the targets of references from the view.
func (v *View) Targets() reference.Targets {
	return reference.Targets{Client: v, Discovery: v.Cluster.discovery, Index: v.selectable}
}
