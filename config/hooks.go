package config

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/planewright/planewright/internal/glob"
	"github.com/planewright/planewright/pkg/schema"
)

// Values are Terraform values under Terraform's names, as JSON has them: strings,
// booleans, json.Number, []any and map[string]any. They include secrets.
type Values map[string]any

// String returns a top-level string. It is empty if there is none.
func (v Values) String(name string) string {
	text, _ := v[name].(string)
	return text
}

// Request is what a hook is told of a managed resource.
type Request struct {
	// ExternalName is empty while the object has none.
	ExternalName string
	// Arguments are the resource's, and Provider the Terraform provider's.
	Arguments, Provider Values
	// ForProvider is spec.forProvider under the manifest's names, for the Arguments hook.
	ForProvider Values
	// Resolved is the same, with each reference's value in its argument. That is nil while the reference has none.
	Resolved Values
	// Added has the top-level fields that an upjet configuration added to the schema, under their Terraform names.
	Added Values
	// Owner is the value of the ownership tag, in a lookup that has one.
	Owner string
}

// Hooks is the code for one or many resources. Every hook is optional, and may be
// called for many resources at once. The generator calls none, but a kind that has a
// PlannedID hook is reported, on its reference page too, as found again automatically.
type Hooks struct {
	// Initialize runs before each reconcile, as a Crossplane initializer does, and stores
	// what it changes itself. resource is the resource.Managed, whose namespace tells its
	// scope, and client is a controller-runtime client.Client. They have no static
	// types because this package links neither library.
	Initialize func(ctx context.Context, resource, client any) error
	// ExternalName returns what an object is called, from its state.
	ExternalName func(state Values) (string, error)
	// ImportID returns the ID by which the Terraform provider imports an external name.
	ImportID func(ctx context.Context, r Request) (string, error)
	// PlannedID returns the ID that a create would give the object, so that an
	// interrupted one can be looked for. It is empty where the server assigns it.
	PlannedID func(ctx context.Context, r Request) (string, error)
	// Arguments may change r.Arguments before they are planned. It may be called several times for one
	// plan, to see which arguments follow from a field, so it must do nothing else.
	Arguments func(r Request) error
	// ConnectionDetails returns more entries for the connection Secret.
	ConnectionDetails func(state Values) (map[string][]byte, error)
	// Lookup returns the IDs of the objects that a create may have made, for a rule
	// whose lookup has hook set. No IDs and no error must prove that there is none.
	Lookup func(ctx context.Context, r Request) (ids []string, err error)
	// SuppressDiff holds functions by field path. Each is given two values that
	// differ, and reports whether they mean the same. A set is one value, so a
	// path cannot lead into one.
	SuppressDiff map[string]func(observed, desired any) bool
}

// HooksOf returns the hooks of a resource type, each from the most specific pattern
// that has it, or else from what is inherited.
func (p *Provider) HooksOf(resourceType string) Hooks {
	var h Hooks
	if p.Inherited != nil {
		h = p.Inherited.Hooks(resourceType)
	}
	for _, pattern := range slices.Backward(bySpecificity(p.Hooks)) {
		if glob.Match(pattern, resourceType) {
			h.overlay(p.Hooks[pattern])
		}
	}
	return h
}

func (h *Hooks) overlay(over Hooks) {
	if over.Initialize != nil {
		h.Initialize = over.Initialize
	}
	if over.ExternalName != nil {
		h.ExternalName = over.ExternalName
	}
	if over.ImportID != nil {
		h.ImportID = over.ImportID
	}
	if over.PlannedID != nil {
		h.PlannedID = over.PlannedID
	}
	if over.Arguments != nil {
		h.Arguments = over.Arguments
	}
	if over.ConnectionDetails != nil {
		h.ConnectionDetails = over.ConnectionDetails
	}
	if over.Lookup != nil {
		h.Lookup = over.Lookup
	}
	if h.SuppressDiff == nil && over.SuppressDiff != nil {
		h.SuppressDiff = map[string]func(observed, desired any) bool{}
	}
	maps.Copy(h.SuppressDiff, over.SuppressDiff)
}

// checkHooks refuses hooks that would never be called.
func (r *resolver) checkHooks(p *Provider, resources map[string]*Rule) {
	types := slices.Sorted(maps.Keys(resources))
	for pattern, hooks := range p.Hooks {
		at, matches := place{"Hooks", pattern}, matchingNames(pattern, types)
		if len(matches) == 0 {
			r.fail(at, missing("resource", pattern, slices.Values(types)))
		}
		for _, name := range matches {
			rule := resources[name]
			for path := range hooks.SuppressDiff {
				r.fits(at.in("SuppressDiff", path), checkSuppressed(name, rule.Schema.Body, path))
			}
			if lookup := rule.Behaviour.Lookup; hooks.Lookup != nil && (lookup == nil || !lookup.Hook) {
				r.fits(at.in("Lookup"), fmt.Errorf("%s needs a lookup with hook: true in its rule", name))
			} else if hooks.Lookup != nil {
				r.fits(at.in("Lookup"), nil)
			}
		}
	}
}

// resolvePlansID does not count a converted hook by itself: every converted kind has one, which may give nothing.
func (r *resolver) resolvePlansID(p *Provider, resources map[string]*Rule) {
	for name, rule := range resources {
		byAuthor := false
		for pattern, hooks := range p.Hooks {
			byAuthor = byAuthor || (hooks.PlannedID != nil && glob.Match(pattern, name))
		}
		rule.PlansID = byAuthor || rule.Behaviour.KnownID
		if rule.PlansID && p.HooksOf(name).PlannedID == nil {
			r.fail(place{"resources", name, "KnownID"}, errors.New("needs a PlannedID hook"))
		}
		if rule.Behaviour.FindsExisting && p.HooksOf(name).ImportID == nil {
			r.fail(place{"resources", name, "FindsExisting"}, errors.New("needs an ImportID hook"))
		}
	}
}

func checkSuppressed(owner string, object *schema.Shape, path string) error {
	name, rest, nested := strings.Cut(path, ".")
	f, err := argument(owner, object, name)
	if err != nil || !nested {
		return err
	}
	for shape := f.Shape; shape != nil; shape = shape.Elem {
		if shape.Kind == schema.Set {
			return errors.New(owner + "." + name + " is a set, which is one value: name the set itself")
		}
	}
	return checkSuppressed(owner+"."+name, f.Shape.Innermost(), rest)
}
