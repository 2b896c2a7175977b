package engine

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/merge"
	"github.com/planewright/planewright/pkg/internal/status"
)

// showUnmet follows an empty plan, or none. It names the arguments that the object differs in all the same.
func (p planner) showUnmet() {
	if paths := p.unmet(); len(paths) > 0 {
		p.pending(status.IgnoredByProvider, p.report.Sprintf(
			"The external resource differs from %s, and the Terraform provider plans no change for that. Make the change in another way, or take the value out of the manifest.",
			fieldList(p.kind.Fields, paths)))
	} else {
		p.report.NothingPending()
	}
}

func (p planner) unmet() []cty.Path {
	if p.out.Plan == nil {
		return nil
	}
	desired, _ := p.desired() // The plan was made from it.
	// Unlike the desired configuration, this tells no blocks from blocks that are left out.
	body, held := p.kind.Schema.Body, p.out.Plan.Prior.Value
	asked := p.arguments.AfterCreate(body, held)
	if desired.Ignore != nil {
		asked = desired.Ignore(asked, held)
	}
	return merge.Unmet(body, asked, held)
}
