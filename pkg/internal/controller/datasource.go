package controller

import (
	"context"
	"errors"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/planewright/planewright/pkg/internal/lifecycle"
)

// readDataSource is the whole pass of a kind that only reads. It has no record.
func (p *pass) readDataSource(ctx context.Context) error {
	if p.deleting() {
		return nil
	}
	if err := p.connect(ctx); err != nil {
		return err
	}
	// Those who refer to it must not take a result that no longer holds.
	p.condition(xpv2.Unavailable())
	p.readInputs(ctx, true)
	if err := p.inputs.usable(p.inputs.Config); err != nil {
		return err
	}
	value, err := p.resource.ReadData(ctx, lifecycle.Complete(p.def.Schema.Body, p.inputs.Config))
	if err != nil {
		return fmt.Errorf("reading the data source: %w", err)
	}
	result := lifecycle.State{Value: value}
	p.hideSecretsOf(result)
	if name := p.finder.ExternalName(result); name != "" {
		meta.SetExternalName(p.mg, name)
	}
	if err := errors.Join(p.holdObject(ctx), p.Save(ctx, p.mg)); err != nil {
		return err
	}
	p.condition(xpv2.Available())
	return p.showValue(value)
}
