package controller

import (
	"context"
	"maps"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/hook"
	"github.com/planewright/planewright/pkg/internal/reconciler"
)

func (p *pass) noteConnectionDetails(state cty.Value) {
	if _, published := reconciler.ConnectionKey(p.mg); !published {
		return
	}
	p.details = codec.ConnectionDetails(p.def, state)
	if p.hooks.ConnectionDetails != nil {
		more, err := hook.Call("ConnectionDetails", func() (map[string][]byte, error) { return p.hooks.ConnectionDetails(hook.Values(state)) })
		maps.Copy(p.details, more)
		p.note(err)
	}
}

// connectionDetails returns all that the connection Secret is to hold. A value
// that the provider cannot read again stays, for as long as its object does.
func (p *pass) connectionDetails(ctx context.Context) (managed.ConnectionDetails, error) {
	secret, err := p.Connection(ctx, p.mg)
	// The ledger is not ours to touch while an operation runs.
	replace := err == nil && p.details != nil && p.memory.operation == nil && p.memory.newObject
	if secret.Secret == nil {
		if replace {
			p.memory.newObject = false
		}
		return p.details, err
	}
	details := managed.ConnectionDetails{}
	if !replace {
		maps.Copy(details, secret.Data)
	}
	for key, value := range p.details {
		if len(value) > 0 || len(details[key]) == 0 {
			details[key] = value
		}
	}
	if err := p.Rewrite(ctx, p.mg, secret, details, replace); err != nil {
		return nil, err
	}
	if replace {
		p.memory.newObject = false
	}
	return details, nil
}
