package engine_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/status"
)

// permission is one combination of all that people can allow.
type permission struct {
	engine.Policies
	planOnly, allowReplace bool
}

func allPermissions() (all []permission) {
	for n := range 1 << 6 {
		bit := func(i int) bool { return n>>i&1 == 1 }
		all = append(all, permission{engine.Policies{Create: bit(0), Update: bit(1), Delete: bit(2), LateInitialize: bit(3)}, bit(4), bit(5)})
	}
	return all
}

// matches takes a letter for each of Create, Update, Delete, Plan-only and allow-Replace: a capital
// for yes, a small one for no, and a dot for either. LateInitialize must make no difference.
func (p permission) matches(pattern string) bool {
	for i, yes := range []bool{p.Create, p.Update, p.Delete, p.planOnly, p.allowReplace} {
		if pattern[i] != '.' && (pattern[i] == "CUDPR"[i]) != yes {
			return false
		}
	}
	return true
}

func TestEveryPermissionAgainstEveryPlan(t *testing.T) {
	var (
		shown      = want{action: engine.Held, pending: status.PlanOnly}
		notAllowed = want{action: engine.Held, pending: status.NotAllowed}
		refused    = want{action: engine.Held, pending: status.ReplacementRefused, problem: annotation.AllowReplace}
		// Observe alone has no spec to hold the object to.
		observed = upToDate
	)
	for plan, c := range map[string]struct {
		arrange func(*resource)
		want    map[string]want
	}{
		"nothing": {func(*resource) {}, map[string]want{".....": upToDate}},
		"create": {func(r *resource) { r.cloud.Remove("sandbox_topic", "news") }, map[string]want{
			"C..p.": {action: engine.Create},
			"C..P.": shown,
			"c....": {action: engine.Blocked, ready: xpv2.ReasonUnavailable, problem: "the management policies do not allow creating it"},
		}},
		"update": {func(r *resource) { r.edit(`{name: news, size: 2}`) }, map[string]want{
			".U.p.": {action: engine.Update, pending: status.Applying},
			"Cu.p.": notAllowed,
			"cu.p.": observed,
			"...P.": shown,
		}},
		"replace": {func(r *resource) { r.edit(`{name: news, zone: b}`) }, map[string]want{
			"C.DpR": {action: engine.Replace, pending: status.Applying},
			".U.pr": refused, "CUdpR": refused, "cU.pR": refused,
			"Cu.pr": notAllowed, "CudpR": notAllowed,
			"cu.p.": observed,
			"...P.": shown,
		}},
		"delete": {(*resource).delete, map[string]want{
			"..d..": letsGo,
			"..Dp.": {action: engine.Delete},
			"..DP.": shown.with("is not deleted while the annotation planewright.io/plan-only is set"),
		}},
	} {
		t.Run(plan, func(t *testing.T) {
			r := created(t, "topic", `{name: news}`)
			c.arrange(r)
			for _, p := range allPermissions() {
				t.Run(fmt.Sprintf("%+v", p), func(t *testing.T) {
					rows := slices.DeleteFunc(slices.Collect(maps.Keys(c.want)), func(pattern string) bool { return !p.matches(pattern) })
					if len(rows) != 1 {
						t.Fatalf("the table has the rows %v for this", rows)
					}
					r.t, r.Policies = t, p.Policies
					r.annotate(annotation.PlanOnly, fmt.Sprint(p.planOnly))
					r.annotate(annotation.AllowReplace, fmt.Sprint(p.allowReplace))
					r.check(r.assess(), nil, c.want[rows[0]])
				})
			}
		})
	}
}

func TestWhatAnUnclearValueHoldsUp(t *testing.T) {
	for name, holds := range map[string]struct{ changes, deletion bool }{
		annotation.PlanOnly:      {changes: true, deletion: true},
		annotation.AllowReplace:  {changes: true},
		annotation.OnCreateError: {changes: true},
		annotation.RetryCreate:   {},
		annotation.ConfirmAbsent: {},
	} {
		t.Run(name, func(t *testing.T) {
			r, refusal := newResource(t, "topic", `{name: news}`), "the annotation "+name+" must be "
			try := func(held bool, otherwise want) {
				t.Helper()
				r.annotate(name, "yes")
				if held {
					equal(t, "needs a person", r.reconcile(blocked(refusal)).Report.Problems[0].NeedsPerson, true)
					r.unannotate(name)
					otherwise.problem = ""
				}
				r.reconcile(otherwise)
			}
			try(holds.changes, creates.with(refusal))
			r.edit(`{name: news, size: 2}`)
			try(holds.changes, updates.with(refusal))
			r.delete()
			try(holds.deletion, deletes)
		})
	}
}
