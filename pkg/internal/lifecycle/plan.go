package lifecycle

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/plugin"
	"github.com/planewright/planewright/pkg/schema"
)

// Desired is what a resource should be.
type Desired struct {
	// Config is the configuration as written.
	Config cty.Value
	// Ignore returns value with the ignored paths taken from prior, as
	// ignore_changes does. It may be nil.
	Ignore func(value, prior cty.Value) cty.Value
}

// Action is what a plan would do.
type Action int

// The actions.
const (
	NoOp Action = iota
	Create
	Update
	Replace
)

func (a Action) String() string { return [...]string{"no-op", "create", "update", "replace"}[a] }

// Plan is a change that the provider has agreed to.
type Plan struct {
	Action Action
	Prior  State
	// Planned holds an unknown for each value that the apply will decide.
	Planned cty.Value
	// Replace lists the paths that force a replacement.
	Replace []cty.Path
	// Legacy is set for a plan of SDKv2, which cannot tell an empty string from none.
	Legacy bool

	config   cty.Value
	private  []byte
	identity cty.Value
}

// Config returns the configuration that was planned.
func (p *Plan) Config() cty.Value { return p.config }

// Plan asks the provider what it would change. It does not validate. A Replace
// plan can be shown but not applied: the caller deletes, and then plans a create.
func (r Resource) Plan(ctx context.Context, prior State, d Desired) (*Plan, error) {
	body := r.Schema.Body
	written := Complete(body, d.Config)
	if !prior.Exists() {
		return r.planCreate(ctx, nil, written)
	}
	prior.Value = normalize(body, withoutWriteOnly(body, prior.Value))
	config := written
	if d.Ignore != nil {
		config = d.Ignore(written, prior.Value)
	}
	result, err := r.planOnce(ctx, prior, config)
	if err != nil {
		return nil, err
	}
	// SDKv2 runs defaults and StateFuncs over the ignored values again.
	if result.Legacy && d.Ignore != nil && !result.Unchanged {
		result.Value = d.Ignore(result.Value, prior.Value)
	}
	paths, err := replacePaths(body, result.RequiresReplace, prior.Value, result.Value)
	switch {
	case err != nil:
		return nil, err
	case len(paths) > 0:
		plan, err := r.planCreate(ctx, result.Private, written)
		if err == nil {
			plan.Action, plan.Prior, plan.Replace = Replace, prior, paths
		}
		return plan, err
	case result.Unchanged || same(result.Value, prior.Value):
		return newPlan(NoOp, prior, written, result), nil
	default:
		return newPlan(Update, prior, written, result), nil
	}
}

// WithSuccessor returns a Replace plan whose new object has another configuration.
func (r Resource) WithSuccessor(ctx context.Context, replacement *Plan, config cty.Value) (*Plan, error) {
	plan, err := r.planCreate(ctx, nil, config)
	if err == nil {
		plan.Action, plan.Prior, plan.Replace = Replace, replacement.Prior, replacement.Replace
	}
	return plan, err
}

func (r Resource) planCreate(ctx context.Context, private []byte, config cty.Value) (*Plan, error) {
	result, err := r.planOnce(ctx, State{Private: private}, config)
	if err != nil {
		return nil, err
	}
	return newPlan(Create, State{}, config, result), nil
}

func newPlan(action Action, prior State, config cty.Value, result plugin.Result) *Plan {
	return &Plan{Action: action, Prior: prior, Planned: result.Value, Legacy: result.Legacy, config: config, private: result.Private, identity: result.Identity}
}

func (r Resource) planOnce(ctx context.Context, prior State, config cty.Value) (plugin.Result, error) {
	body := r.Schema.Body
	result, err := r.Provider.Plan(ctx, r.callType(), plugin.Change{
		Config: config, Prior: prior.Value,
		Next: plugin.Object{Value: propose(body, prior.Value, config), Private: prior.Private, Identity: prior.Identity},
	})
	if err != nil || result.Unchanged {
		return result, err
	}
	if !values.Present(result.Value) {
		return result, providerFault("a plan", nil, "it planned no object")
	}
	if !result.Legacy {
		if fault := checkPlanned(body, nil, prior.Value, config, result.Value); fault != nil {
			return result, fault
		}
	}
	result.Value = withoutWriteOnly(body, result.Value)
	return result, nil
}

// replacePaths keeps the paths that change. Providers also name some that do not.
func replacePaths(body *schema.Shape, named []cty.Path, prior, planned cty.Value) ([]cty.Path, error) {
	var paths []cty.Path
	for _, path := range named {
		before, wasThere := values.Follow(prior, path)
		after, isThere := values.Follow(planned, path)
		if !wasThere && !isThere {
			return nil, providerFault("a plan", path, "it requires replacement for a path that does not exist")
		}
		// A write-only value is null on both sides, so only the provider can tell that it changed.
		if (!same(before, after) || passesWriteOnly(body, path)) && !slices.ContainsFunc(paths, path.Equals) {
			paths = append(paths, path)
		}
	}
	// SDKv2 names them in a different order each time.
	slices.SortFunc(paths, comparePaths)
	return paths, nil
}

func comparePaths(a, b cty.Path) int {
	return slices.CompareFunc(a, b, func(x, y cty.PathStep) int { return strings.Compare(fmt.Sprintf("%#v", x), fmt.Sprintf("%#v", y)) })
}

func passesWriteOnly(shape *schema.Shape, path cty.Path) bool {
	for _, step := range path {
		if attr, isAttr := step.(cty.GetAttrStep); isAttr {
			f := shape.Innermost().Field(attr.Name)
			if f == nil || f.WriteOnly {
				return f != nil
			}
			shape = f.Shape
		}
	}
	return false
}
