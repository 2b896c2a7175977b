package reconciler

import (
	"fmt"
	"strings"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
)

// longOperation is how long one runs before the status says so. A quick one that is retried would cost two writes each time.
const longOperation = 5 * time.Second

const runningSince = " has been running since "

// String does not change while the operation runs.
func (r *running) String() string {
	return "the " + r.verb.Name + runningSince + r.started.UTC().Format(time.RFC3339)
}

// untilLong is zero or less for a long operation.
func (r *running) untilLong() time.Duration { return longOperation - time.Since(r.started) }

// showProgress has the condition Ready name an operation that is long, or that others wait for, and no other.
func (p *Pass) showProgress() {
	op, ready := p.Memory.running, p.Object.GetCondition(xpv2.TypeReady)
	switch {
	case op == nil && !strings.Contains(ready.Message, runningSince):
		return
	case op == nil:
		ready.Message = ""
	case op.uid != p.Memory.uid:
		ready.Message = fmt.Sprintf("Waiting for an earlier resource of this name: %s.", op)
	case p.Deleting() && op.verb != Delete:
		ready.Message = fmt.Sprintf("The deletion waits: %s.", op)
	case op.untilLong() <= 0:
		ready.Message = fmt.Sprintf("In progress: %s.", op)
	default:
		return
	}
	if ready.Reason == "" {
		ready = xpv2.Unavailable().WithMessage(ready.Message)
	}
	p.Object.SetConditions(ready.WithObservedGeneration(p.Object.GetGeneration()))
}
