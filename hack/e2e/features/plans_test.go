package features

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed/harness"
)

// plans has the arguments that give each plan. All but "missing" are for a bucket of size 1 in zone a.
var plans = map[string]string{"missing": "size: 1, zone: a", "update": "size: 2, zone: a", "replace": "size: 1, zone: b", "delete": "size: 1, zone: a"}

// planCase is one resource, which has the name of its bucket.
type planCase struct {
	name, plan string
	policies   []string
	consent    bool
}

func (c planCase) allows(action string) bool {
	return c.policies[0] == "*" || slices.Contains(c.policies, action)
}

func (c planCase) manifest() string {
	annotations := []string{"crossplane.io/poll-interval: 1h"}
	if c.consent {
		annotations = append(annotations, allowReplace+`: "true"`)
	}
	if c.plan != "missing" {
		annotations = append(annotations, externalName+": "+c.name)
	}
	return fmt.Sprintf(`{kind: Bucket, metadata: {name: %s, annotations: {%s}}, spec: {managementPolicies: ["%s"], forProvider: {name: %[1]s, %[4]s}}}`,
		c.name, strings.Join(annotations, ", "), strings.Join(c.policies, `", "`), plans[c.plan])
}

// isRefused reports whether the resource may not adopt its bucket, since the first plan would replace that.
func (c planCase) isRefused() bool {
	return c.plan == "replace" && !c.consent && (c.allows("Update") || c.allows("Delete"))
}

// want returns what is to reach the cloud, and the reason of a change that stays pending.
func (c planCase) want() (_ writes, pending string) {
	switch {
	case c.plan == "missing" && c.allows("Create"):
		return writes{Creates: 1}, ""
	case c.plan == "update" && c.allows("Update"):
		return writes{Updates: 1}, ""
	case c.plan == "replace" && c.consent && c.allows("Create") && c.allows("Delete"):
		return writes{Creates: 1, Deletes: 1}, ""
	case c.plan == "delete" && c.allows("Delete"):
		return writes{Deletes: 1}, ""
	case c.isRefused() || (c.plan == "replace" && c.allows("Update")):
		return writes{}, "ReplacementRefused"
	case (c.plan == "update" || c.plan == "replace") && c.allows("Create"):
		return writes{}, "NotAllowedByPolicy"
	default:
		return writes{}, ""
	}
}

func planCases() (all []planCase) {
	for _, policies := range acceptedPolicies() {
		for plan := range plans {
			for suffix, consent := range map[string]bool{"": false, "-consent": true} {
				name := plan + "-" + strings.ToLower(strings.ReplaceAll(strings.Join(policies, "-"), "*", "all")) + suffix
				all = append(all, planCase{name, plan, policies, consent})
			}
		}
	}
	return all
}

func (s sandbox) writesTo(name string) writes {
	count := func(op cloud.Op) int { return len(s.Cloud.Calls(cloud.Match{Op: op, Name: name})) }
	return writes{count(cloud.Create), count(cloud.Update), count(cloud.Delete)}
}

func TestEveryPolicyAgainstEveryPlan(t *testing.T) {
	s, cases := start(t), planCases()
	objects := make(harness.Objects, len(cases))
	for i, c := range cases {
		if c.plan != "missing" {
			s.Cloud.Put(bucketType, c.name, cloud.Fields{"name": c.name, "size": 1, "zone": "a"})
		}
		objects[i] = s.Apply(c.manifest())
	}
	for i, c := range cases {
		o := objects[i]
		switch want, _ := c.want(); {
		case c.plan == "delete":
			o.WaitReady()
			o.Delete()
		case want != writes{}:
			o.WaitFor("its change to be applied", func() bool {
				return s.writesTo(c.name) == want && o.IsReady() && o.Condition("PendingChange").Status != "True"
			})
		case c.plan == "missing":
			o.WaitCondition("Synced", "False", "does not exist")
		case c.isRefused():
			o.WaitCondition("Synced", "False", "is not adopted")
		default:
			o.WaitCondition("Ready", "True")
		}
	}

	// A change that is wrongly on its way would show in one more pass.
	for i, c := range cases {
		if c.plan != "delete" {
			objects[i].Annotate("crossplane.io/reconcile-requested-at", "again")
		}
	}
	for i, c := range cases {
		o, pending := objects[i], ""
		if c.plan == "delete" {
			o.WaitGone()
		} else {
			o.WaitField("status.lastHandledReconcileAt", "again")
		}
		if condition := o.Condition("PendingChange"); condition.Status == "True" {
			pending = condition.Reason
		}
		wantWrites, wantPending := c.want()
		equal(t, "the pending change of "+c.name, pending, wantPending)
		equal(t, "the writes of "+c.name, s.writesTo(c.name), wantWrites)
	}
}
