package controller

import (
	"context"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/zclconf/go-cty/cty"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/hook"
)

// This file has what a kind that was inherited from upjet does differently.

// initializing is an inherited configuration that has Crossplane initializers.
type initializing interface {
	Initializers(resourceType string, namespaced bool, c client.Client) []managed.Initializer
}

func (c *controller) initializers(namespaced bool) (all []managed.Initializer) {
	source, ok := c.Config.Inherited.(initializing)
	if !ok || c.def.Inherited == nil {
		return nil
	}
	for _, initializer := range source.Initializers(c.def.TerraformType, namespaced, c.Client) {
		all = append(all, managed.InitializerFn(func(ctx context.Context, mg resource.Managed) error {
			_, err := hook.Call("initializer", func() (bool, error) { return true, initializer.Initialize(ctx, mg) })
			return err
		}))
	}
	return all
}

// nameByMetadata sets the annotation in memory only. It is written with the first create or adoption.
func (p *pass) nameByMetadata() {
	from := p.def.Inherited
	if from != nil && from.NamedByMetadata && meta.GetExternalName(p.mg) == "" && p.memory.record.State == nil && !p.deleting() {
		meta.SetExternalName(p.mg, p.mg.GetName())
	}
}

// excludedFromLateInit reports whether a path, or one inside it, must stay out of the spec.
func (p *pass) excludedFromLateInit(path cty.Path) bool {
	if p.def.Inherited == nil {
		return false
	}
	var names string
	for _, step := range path {
		if attr, ok := step.(cty.GetAttrStep); ok {
			names += attr.Name + "."
		}
	}
	return slices.ContainsFunc(p.def.Inherited.NoLateInit, func(excluded string) bool {
		return strings.HasPrefix(names, excluded+".") || strings.HasPrefix(excluded, names)
	})
}
