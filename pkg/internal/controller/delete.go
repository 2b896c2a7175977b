package controller

import (
	"context"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"

	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/internal/state"
)

func (p *pass) prepareDelete(ctx context.Context, current lifecycle.State) error {
	if !current.Exists() {
		return nil
	}
	p.reason = reconciler.Delete.Failed
	if err := p.persist(ctx); err != nil {
		return err
	}
	switches, err := p.readSwitches()
	if err != nil {
		return err
	}
	if switches.planOnly {
		p.pendingChange(reconciler.PlanOnly, fmt.Sprintf("Delete %q.", p.memory.record.ExternalName))
		return p.hold("the external resource is not deleted while the annotation %s is set", reconciler.PlanOnlyAnnotation)
	}
	if err := p.backOff(reconciler.Delete); err != nil {
		return err
	}
	return p.schedule(p.deleteOperation(current))
}

// deleteOperation deletes an object, for good or to make room for its replacement.
func (p *pass) deleteOperation(current lifecycle.State) *operation {
	op, forGood := &operation{verb: reconciler.Delete, limit: p.timeLimit(reconciler.Delete, current.Value)}, p.deleting()
	op.call = func(ctx context.Context, r lifecycle.Resource) (lifecycle.State, error) {
		return r.Delete(ctx, current)
	}
	op.settle = func(left lifecycle.State, err error) error {
		l := op.ledger
		switch {
		case err != nil && left.Exists():
			return l.setState(op.def, left)
		case err != nil:
		case forGood:
			l.gone = true
		default:
			// A new token keeps a search from finding what is left of the old object.
			old := *l.record
			*l.record = state.Record{UID: old.UID, ExternalName: old.ExternalName, PreviousName: old.PreviousName, Attempt: newToken(), Claim: old.Claim, PossibleLeaks: old.PossibleLeaks}
			l.state = absent
		}
		return nil //nolint:nilerr // The operation reports the delete's own error.
	}
	return op
}

// Delete starts the delete, unless the pass only waits.
func (p *pass) Delete(context.Context, resource.Managed) (managed.ExternalDelete, error) {
	if p.next != nil {
		p.start()
	}
	return managed.ExternalDelete{}, nil
}
