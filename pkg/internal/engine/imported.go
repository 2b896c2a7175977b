package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/record"
)

var errNoImportedState = mask.Errorf("the imported state is not available")

// takeImported adopts the object of an imported state, which has what the cloud does not show again.
// Until it can be read a new resource waits, since going on without it would lose those values or make new ones.
func (a adopter) takeImported(ctx context.Context, past ownership.Title) (_ whereabouts, taken bool, _ error) {
	if r := a.record; r.State != nil || r.Intent != nil || r.Attempt != "" || a.deleting {
		return notYetKnown, false, nil
	}
	object, err := a.readImported(ctx)
	switch {
	case errors.Is(err, errNoImportedState) && past.By != "":
		// The Secret has served, and may have been deleted since.
		return notYetKnown, false, nil
	case err != nil:
		a.report.Set(xpv2.Unavailable())
		return notYetKnown, true, err
	case !object.Exists():
		return notYetKnown, false, nil
	}
	where, err := a.adopt(object, a.name, past)
	return where, true, err
}

// readImported returns the object as it is now. It is absent too if the resource has no imported state for its external name.
func (a adopter) readImported(ctx context.Context) (lifecycle.State, error) {
	secret := a.request.Resource.Get(annotation.ImportedState)
	if secret == "" {
		return lifecycle.State{}, nil
	}
	namespace, name, hasNamespace := strings.Cut(secret, "/")
	if !hasNamespace {
		namespace, name = "", secret
	}
	entries, err := a.request.Inputs.Secret(ctx, namespace, name)
	if err != nil {
		return lifecycle.State{}, mask.Errorf("%w: %w. Apply the Secrets that the import wrote, or remove the annotation %s to go on without the values that only they have",
			errNoImportedState, err, annotation.ImportedState)
	}
	imported, err := record.DecodeImported(entries)
	switch {
	case err != nil:
		return lifecycle.State{}, mask.Errorf("the Secret %s: %w", secret, err)
	case imported.Type != a.kind.TerraformType:
		return lifecycle.State{}, mask.Errorf("the Secret %s has the state of a %s, not of a %s", secret, imported.Type, a.kind.TerraformType)
	case imported.ExternalName != a.name:
		return lifecycle.State{}, nil
	}
	state, err := a.load(ctx, &imported.State)
	if err != nil {
		return lifecycle.State{}, fmt.Errorf("the Secret %s: %w", secret, err)
	}
	if a.hideSecretsIn(state.Value); a.kind.Fields.Named("id") != nil {
		// Who manages an object goes by its identity, so that is for the provider to say.
		state.Identity = cty.NilVal
	}
	if state, err = a.finder.Resource.Refresh(ctx, state); err != nil {
		return lifecycle.State{}, fmt.Errorf("reading the external resource: %w", err)
	}
	return state, nil
}
