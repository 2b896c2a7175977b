package forecast

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/status"
)

func TestDecide(t *testing.T) {
	why := []string{"why"}
	for name, c := range map[string]struct {
		facts
		want verdict
	}{
		"up to date":                  {facts{Action: engine.UpToDate}, verdict{Action: None}},
		"ignored by the provider":     {facts{Action: engine.UpToDate, Pending: status.IgnoredByProvider, Summary: "why"}, verdict{Action: None, Notes: why}},
		"an adoption":                 {facts{Action: engine.UpToDate, Adopted: true}, verdict{Action: Adopt}},
		"an adoption that updates":    {facts{Action: engine.Update, Plan: lifecycle.Update, Adopted: true}, verdict{Action: Adopt, Foreseeable: true}},
		"an adoption that replaces":   {facts{Action: engine.Replace, Plan: lifecycle.Replace, Adopted: true}, verdict{Action: Replace, Foreseeable: true}},
		"a replacement that creates":  {facts{Action: engine.Create, Plan: lifecycle.Replace}, verdict{Action: Replace, Foreseeable: true}},
		"the end of a replacement":    {facts{Action: engine.Delete, Summary: "why"}, verdict{Action: Replace, Notes: why}},
		"a replacement that waits":    {facts{Action: engine.Blocked, Replacing: true, Summary: "why"}, verdict{Action: Replace, Held: "why"}},
		"no consent":                  {facts{Action: engine.Held, Plan: lifecycle.Replace, Problems: why}, verdict{Action: Replace, Held: "why", Foreseeable: true}},
		"never allowed":               {facts{Action: engine.Held, Plan: lifecycle.Update, Pending: status.NotAllowed}, verdict{Action: Update, Held: reasons[status.NotAllowed]}},
		"another's object":            {facts{Action: engine.Held, Denied: true, Plan: lifecycle.Replace, Problems: why}, verdict{Action: Adopt, Held: "why"}},
		"a question":                  {facts{Action: engine.Blocked, Asks: true, Problems: why}, verdict{Action: Create, Held: "why"}},
		"a create that runs":          {facts{Action: engine.Blocked, Creating: true, Waiting: "why"}, verdict{Action: Create, Held: "why"}},
		"an error":                    {facts{Action: engine.Blocked, Problems: why}, verdict{Action: None, Errors: why}},
		"an error beside an update":   {facts{Action: engine.Update, Plan: lifecycle.Update, Problems: why}, verdict{Action: None, Errors: why}},
		"a delete":                    {facts{Action: engine.Delete, Deleting: true, MayDelete: true}, verdict{Action: Delete}},
		"a delete that is plan-only":  {facts{Action: engine.Held, Deleting: true, Pending: status.PlanOnly, Problems: why}, verdict{Action: Delete, Held: reasons[status.PlanOnly]}},
		"orphaned by policy":          {facts{Action: engine.LetGo, Deleting: true, HasObject: true}, verdict{Action: Orphan}},
		"orphaned as another's":       {facts{Action: engine.LetGo, Deleting: true, MayDelete: true, HasObject: true, Left: true}, verdict{Action: Orphan}},
		"deleted with no object left": {facts{Action: engine.LetGo, Deleting: true, MayDelete: true, HasObject: true}, verdict{Action: None, Notes: []string{"The managed resource goes, and has no external resource to delete."}}},
	} {
		if diff := cmp.Diff(c.want, decide(c.facts)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
