package features

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed/harness"
)

var (
	planSeed   = flag.Uint64("plan-seed", 1, "the seed of the random edits that are planned")
	planRounds = flag.Int("plan-rounds", 8, "how many rounds of them")
)

// choices has, for each resource, the values that each argument may take. The empty one leaves it out.
var choices = map[string]map[string][]string{
	"Network north": {"name": {"north", "nord"}, "cidr": {"10.0.0.0/16", "10.1.0.0/16"}, "tags": {"", "{a: b}", "{a: c, d: e}"}},
	"Network south": {"name": {"south"}, "cidr": {"10.2.0.0/16", "10.3.0.0/16", ""}},
	"Bucket logs": {
		"name": {"logs"}, "zone": {"", "b"}, "size": {"", "1", "2"}, "readers": {"", "[ann]", "[ann, bob]"}, "tags": {"", "{a: b}", "{a: b, c: d}"},
		"rule": {"", "[{port: 80}]", "[{port: 80}, {port: 53, protocol: udp}]"}, "retention": {"", "{keepDays: 1}", "{keepDays: 2, mode: strict}"},
		"networkIdRef": {"", "{name: north}", "{name: south}"},
	},
	"Topic news":  {"name": {"news", "gossip"}, "size": {"", "3"}, "description": {"", "x"}, "readers": {"", "[ann]"}, "rule": {"", "[{port: 1, sources: [a, b]}]"}},
	"Volume data": {"name": {"data"}, "size": {"", "1", "2"}},
	"Server web": {
		"name": {"web"}, "networkIdRef": {"{name: north}", "{name: south}"}, "volumeIdsRefs": {"", "[{name: data}]"}, "backupTopicRef": {"", "{name: news}"},
		"interface": {"", "[{label: a, networkIdRef: {name: north}}, {label: b, networkIdRef: {name: south}}]"},
	},
	"Database db":    {"name": {"db"}, "passwordSecretRef": {"", "{name: pw, key: one}", "{name: pw, key: two}"}, "description": {"", "x"}},
	"Pipeline build": {"name": {"build"}, "steps": {"", "[{command: a}]", "[{command: b, weight: 1.5}, {command: a}]"}, "source": {"", "{repository: r}", "{repository: r, depth: 2}"}},
}

// optional has the resources that nothing refers to, which come and go.
var optional = []string{"Server web", "Database db", "Pipeline build", "Bucket logs"}

type draft struct {
	arguments   map[string]string
	annotations string
	policies    string
	absent      bool
}

func (d *draft) edit(random *rand.Rand, name string) {
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	switch roll := random.IntN(10); {
	case roll < 6:
		argument := pick(slices.Sorted(maps.Keys(choices[name]))...)
		d.arguments[argument] = pick(choices[name][argument]...)
	case roll < 8:
		const allow = `planewright.io/allow-replace: "true"`
		d.annotations = pick("", allow, allow, `planewright.io/plan-only: "true"`)
	case roll < 9:
		d.policies = pick(`"*"`, `"*"`, "Observe, Create, Delete", "Observe, Create, Update, LateInitialize")
	case slices.Contains(optional, name) && !strings.Contains(d.annotations, "plan-only"):
		d.absent = !d.absent
	}
}

func (d *draft) manifest(name string) string {
	if d.absent {
		return ""
	}
	var arguments []string
	for argument, value := range d.arguments {
		if value != "" {
			arguments = append(arguments, argument+": "+value)
		}
	}
	kind, name, _ := strings.Cut(name, " ")
	return fmt.Sprintf("{kind: %s, metadata: {name: %s, labels: {app: $NS}, annotations: {%s}}, spec: {managementPolicies: [%s], forProvider: {%s}}}\n---\n",
		kind, name, d.annotations, d.policies, strings.Join(arguments, ", "))
}

func TestTheControllerDoesWhatThePlanSaid(t *testing.T) {
	s := startWith(t, harness.Options{Own: true, Flags: []string{"--poll=1h", "--settling-period=1ms"}})
	s.PutSecret("pw", map[string]string{"one": "the-first-password", "two": "the-second-password"})
	random, names, drafts := rand.New(rand.NewPCG(*planSeed, 0)), slices.Sorted(maps.Keys(choices)), map[string]*draft{}
	for _, name := range names {
		drafts[name] = &draft{arguments: map[string]string{}, policies: `"*"`, annotations: `planewright.io/allow-replace: "true"`}
		for argument, options := range choices[name] {
			drafts[name].arguments[argument] = options[0]
		}
	}
	var live harness.Objects
	seen := map[string]int{}
	for round := range *planRounds {
		var manifest string
		for _, name := range names {
			manifest += drafts[name].manifest(name)
		}
		var plan harness.Plan
		plan, live = s.PlanAndApply(manifest, live, "app="+s.Namespace)
		t.Logf("round %d:\n%s", round, strings.Join(plan.Lines(), "\n"))
		for _, c := range plan.Changes {
			seen[c.Action+map[bool]string{true: " held"}[c.Held != ""]]++
		}
		for _, name := range names {
			wasPlanOnly := strings.Contains(drafts[name].annotations, "plan-only")
			for range random.IntN(4) {
				drafts[name].edit(random, name)
			}
			// The deletion of a live resource that is plan-only would never end.
			drafts[name].absent = drafts[name].absent && !wasPlanOnly
		}
		// Nothing wakes the volume but its own edit.
		if volumes := s.Cloud.Objects("sandbox_volume"); random.IntN(3) == 0 {
			s.Cloud.Change("sandbox_volume", volumes[0].ID, cloud.Fields{"description": fmt.Sprint("by hand ", round)})
		}
	}
	t.Log(seen)
	for _, action := range []string{"none", "create", "update", "replace", "update held", "delete"} {
		if seen[action] == 0 {
			t.Errorf("no round has planned %s: %v", action, seen)
		}
	}
}
