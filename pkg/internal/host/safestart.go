package host

import (
	"fmt"

	xpcontroller "github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/gate"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/customresourcesgate"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/planewright/planewright/pkg/internal/providerconfig"
)

// Controller starts a controller, and names the kinds that it cannot start without.
type Controller struct {
	Setup func() error
	Needs []schema.GroupVersionKind
}

// startControllers starts each controller when its CRDs appear. A Crossplane that
// knows no safe start does not let us watch CRDs, and has installed them all.
func (h *Host) startControllers(controllers []Controller, safeStart bool) error {
	crds := new(gate.Gate[schema.GroupVersionKind])
	for _, c := range controllers {
		if !safeStart || len(c.Needs) == 0 {
			if err := c.Setup(); err != nil {
				return fmt.Errorf("starting the controller of %v: %w", c.Needs, err)
			}
			continue
		}
		crds.Register(func() {
			if err := c.Setup(); err != nil {
				h.Options.Logger.Info("Cannot start a controller", "kind", c.Needs[0].GroupKind().String(), "error", err)
			}
		}, c.Needs...)
	}
	if !safeStart {
		return nil
	}
	options := h.lightOptions()
	options.Gate = crds
	if err := customresourcesgate.Setup(h.Manager, options); err != nil {
		return fmt.Errorf("watching CRDs: %w", err)
	}
	return nil
}

// ConfigControllers returns those of the provider's ProviderConfig kinds.
func (h *Host) ConfigControllers() (all []Controller) {
	for _, of := range h.ConfigKinds.Present() {
		all = append(all, Controller{
			Setup: func() error { return providerconfig.Setup(h.Manager, h.lightOptions(), h.Events, of) },
			Needs: []schema.GroupVersionKind{of.Config, of.Usage},
		})
	}
	return all
}

// lightOptions are for a controller that calls no cloud, and so needs few workers at any rate.
func (h *Host) lightOptions() xpcontroller.Options {
	options := h.Options
	options.MaxConcurrentReconciles = min(options.MaxConcurrentReconciles, 10)
	return options
}
