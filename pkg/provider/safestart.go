package provider

import (
	"context"
	"fmt"
	"sync"

	"github.com/crossplane/crossplane-runtime/v2/pkg/gate"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/customresourcesgate"
	authorizationv1 "k8s.io/api/authorization/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/planewright/planewright/pkg/internal/providerconfig"
	"github.com/planewright/planewright/pkg/kinds"
)

// gated is a controller, and the kinds that it cannot start without.
type gated struct {
	setup func() error
	needs []schema.GroupVersionKind
}

// startControllers starts each controller when its CRDs appear. A Crossplane that
// knows no safe start does not let us watch CRDs, and has installed them all.
func (p *process) startControllers(ctx context.Context) error {
	safeStart, err := p.mayWatchCRDs(ctx)
	if err != nil {
		return err
	}
	crds := new(gate.Gate[schema.GroupVersionKind])
	for _, c := range p.controllers() {
		if !safeStart || len(c.needs) == 0 {
			if err := c.setup(); err != nil {
				return fmt.Errorf("starting the controller of %v: %w", c.needs, err)
			}
			continue
		}
		crds.Register(func() {
			if err := c.setup(); err != nil {
				p.Options.Logger.Info("Cannot start a controller", "kind", c.needs[0].GroupKind().String(), "error", err)
			}
		}, c.needs...)
	}
	if !safeStart {
		return nil
	}
	options := p.Options
	options.Gate = crds
	if err := customresourcesgate.Setup(p.Manager, options); err != nil {
		return fmt.Errorf("watching CRDs: %w", err)
	}
	return nil
}

// common returns the controllers that belong to no group, which one member runs for a whole family.
func (p *process) common() []gated {
	if p.table.Member && len(p.table.Groups) > 0 {
		return nil
	}
	var all []gated
	for _, c := range p.handWritten {
		all = append(all, gated{setup: func() error { return c.Setup(p.Manager, p.Options) }, needs: c.Kinds})
	}
	for _, of := range p.Configs.Kinds.Present() {
		all = append(all, gated{
			setup: func() error { return providerconfig.Setup(p.Manager, p.Options, p.Events, of) },
			needs: []schema.GroupVersionKind{of.Config, of.Usage},
		})
	}
	return all
}

func (p *process) controllers() []gated {
	all := p.common()
	for _, group := range p.table.Groups {
		for _, entry := range group.Kinds {
			definition := sync.OnceValues(func() (*kinds.Definition, error) { return group.Definition(entry) })
			for _, namespaced := range []bool{false, true} {
				kind := schema.GroupVersionKind{Group: kinds.APIGroup(p.table.RootGroup, group.Name, namespaced), Version: entry.VersionIn(namespaced), Kind: entry.Kind}
				all = append(all, gated{needs: []schema.GroupVersionKind{kind}, setup: func() error {
					def, err := definition()
					if err != nil {
						return err
					}
					return p.Setup(kind, def)
				}})
			}
		}
	}
	return all
}

func (p *process) mayWatchCRDs(ctx context.Context) (bool, error) {
	review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{
		ResourceAttributes: &authorizationv1.ResourceAttributes{Group: apiextensionsv1.GroupName, Resource: "customresourcedefinitions", Verb: "watch"},
	}}
	if err := p.Manager.GetClient().Create(ctx, review); err != nil {
		return false, fmt.Errorf("asking the API server for the right to watch CRDs: %w", err)
	}
	return review.Status.Allowed, nil
}
