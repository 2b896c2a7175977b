// Package plugin is the one interface to a Terraform provider, and its forms: a
// binary kept running as a child (Binary), or a protocol server in this process
// (Protocol5, Protocol6, and the sdkv2 and framework packages). Nothing above the
// interface knows which form it has.
//
// A provider repo needs only a Factory.
//
// An error from a call is one of three kinds:
//
//   - Diagnostics: the provider answered, and refused or failed.
//   - ErrNotSent: the call never reached the provider.
//   - anything else: the outcome is unknown. The child died, the provider
//     panicked, or the context ended first.
//
// Calls return when their context ends, even if the provider hangs. The
// provider's own logs are dropped, because they hold requests and credentials.
package plugin

import (
	"context"
	"fmt"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/schema"
)

// Factory starts a fresh, unconfigured instance of a provider. The context
// bounds the start, not the life of the instance.
type Factory func(ctx context.Context) (Provider, error)

// Provider is one running instance of a Terraform provider. It is safe for
// concurrent use once Configure has returned.
type Provider interface {
	// Schema returns the whole schema, with identities and list calls.
	Schema(ctx context.Context) (*schema.Provider, error)
	// Configure validates the provider's arguments and logs in. It returns the warnings.
	Configure(ctx context.Context, ty cty.Type, config cty.Value) ([]Diagnostic, error)
	// PlansDestroy reports whether a configured provider wants a plan before a delete.
	PlansDestroy() bool

	Validate(ctx context.Context, t Type, config cty.Value) error
	UpgradeState(ctx context.Context, t Type, version int64, stateJSON []byte) (cty.Value, error)
	UpgradeIdentity(ctx context.Context, t Type, version int64, identityJSON []byte) (cty.Value, error)
	Read(ctx context.Context, t Type, current Object) (Result, error)
	Plan(ctx context.Context, t Type, c Change) (Result, error)
	// Apply returns its result beside Diagnostics too.
	Apply(ctx context.Context, t Type, c Change) (Result, error)
	// Import imports by identity if that is not null, and else by ID. It leaves
	// out the objects of other types that some importers add.
	Import(ctx context.Context, t Type, id string, identity cty.Value) ([]Object, error)
	// List validates the arguments of a list call, and returns the identities of all that it finds.
	List(ctx context.Context, t Type, arguments cty.Type, config cty.Value) ([]cty.Value, error)

	ValidateData(ctx context.Context, t Type, config cty.Value) error
	ReadData(ctx context.Context, t Type, config cty.Value) (cty.Value, error)

	// Stop asks the running calls to end early. Each still answers.
	Stop(ctx context.Context) error
	// Broken reports whether the instance died, panicked or was closed.
	Broken() bool
	// Close ends the instance and any call that is still running.
	Close()
}

// Type is the resource or data source that a call is about.
type Type struct {
	Name   string
	Schema *schema.Resource
	// Meta is the provider_meta object, or nil.
	Meta *schema.Shape
	// Warn receives the call's warnings. It may be nil.
	Warn func(Diagnostic)
	// Memo speeds up a read of an object that has been read before. It may be nil.
	Memo *Memo
}

// Object is what a provider keeps about one remote object. cty.NilVal stands for null.
type Object struct {
	Value    cty.Value
	Private  []byte
	Identity cty.Value
}

// Change is the input of a plan or an apply.
type Change struct {
	Config, Prior cty.Value
	// Next holds the proposed value and the prior private bytes and identity for a
	// plan, and all that the plan returned for an apply.
	Next Object
}

// Result is the output of a read, a plan or an apply.
type Result struct {
	Object
	// Unchanged is true when Value is known to be the current or prior value that
	// was sent. False says nothing.
	Unchanged bool
	// RequiresReplace lists the paths that a plan cannot change in place.
	RequiresReplace []cty.Path
	// Legacy is true when the provider cannot keep the rules for planned and applied values.
	Legacy bool
}

// ReadSchema starts a provider, asks for its schema and closes it.
func ReadSchema(ctx context.Context, f Factory) (*schema.Provider, error) {
	p, err := f(ctx)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	s, err := p.Schema(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading the provider's schema: %w", err)
	}
	return s, nil
}
