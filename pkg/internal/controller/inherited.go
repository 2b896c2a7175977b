package controller

import (
	"context"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/hook"
)

// This file acts on the rules and hooks that let a kind behave as it did under upjet.

func (c *controller) initialize(ctx context.Context, mg resource.Managed) error {
	if c.hooks.Initialize == nil {
		return nil
	}
	_, err := hook.Call("Initialize", func() (bool, error) { return true, c.hooks.Initialize(ctx, mg, c.Client) })
	return err
}

// nameByMetadata sets the annotation in memory only. It is written with the first create or adoption.
func (p *pass) nameByMetadata() {
	if p.def.Behaviour.NamedByMetadata && meta.GetExternalName(p.mg) == "" && p.memory.record.State == nil && !p.deleting() {
		meta.SetExternalName(p.mg, p.mg.GetName())
	}
}

// excludedFromLateInit reports whether a path, or one inside it, must stay out of the spec.
func (p *pass) excludedFromLateInit(path cty.Path) bool {
	var names string
	for _, step := range path {
		if attr, ok := step.(cty.GetAttrStep); ok {
			names += attr.Name + "."
		}
	}
	return slices.ContainsFunc(p.def.Behaviour.NoLateInit, func(excluded string) bool {
		return strings.HasPrefix(names, excluded+".") || strings.HasPrefix(excluded, names)
	})
}
