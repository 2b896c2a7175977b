package lifecycle_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/planewright/planewright/internal/sandbox"
	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/plugin"
)

// step is one run of `tofu apply`. With no config, the resource is deleted.
type step struct {
	name, config string
	ignore       []string
	importID     string
	// before acts on the cloud.
	before func(a cloud.Account, typ string)
	// applies is how many applies the step takes.
	applies         int
	fails, replaces bool
}

func drift(fields cloud.Fields) func(cloud.Account, string) {
	return func(a cloud.Account, typ string) { a.Change(typ, a.Objects(typ)[0].ID, fields) }
}

func failOnce(op cloud.Op, f cloud.Fault) func(cloud.Account, string) {
	f.Error, f.Times = "slow down", 1
	return func(a cloud.Account, _ string) { a.Inject(cloud.Match{Op: op}, f) }
}

var namedLife = []step{
	{name: "create", applies: 1, config: `{'name': 'a', 'readers': ['x', 'y'], 'tags': {'k': 'v'}, 'rule': [{'port': 80}, {'port': 443, 'sources': ['s']}]}`},
	{name: "reorder", config: `{'name': 'a', 'readers': ['y', 'x'], 'tags': {'k': 'v'}, 'rule': [{'port': 443, 'sources': ['s']}, {'port': 80}]}`},
	{name: "empty and zero", applies: 1, config: `{'name': 'a', 'size': 0, 'description': '', 'readers': [], 'tags': {}, 'rule': [{'port': 80, 'protocol': 'udp'}]}`},
	{
		name: "ignore drift", applies: 1, before: drift(cloud.Fields{"size": 5000, "zone": "y", "tags": cloud.Fields{"theirs": "1"}}),
		config: `{'name': 'a', 'size': 1, 'zone': 'z', 'tags': {'ours': '1', 'removed': '1'}}`, ignore: []string{"size", "zone", `tags["theirs"]`, `tags["removed"]`},
	},
	{name: "failed update", applies: 1, fails: true, before: failOnce(cloud.Update, cloud.Fault{}), config: `{'name': 'a', 'zone': 'y'}`},
	{name: "replace", applies: 2, replaces: true, config: `{'name': 'b', 'size': 2}`},
	{name: "removed outside", applies: 1, before: func(a cloud.Account, typ string) { a.Remove(typ, "b") }, config: `{'name': 'b', 'size': 2}`},
	{name: "failed delete", applies: 1, fails: true, before: failOnce(cloud.Delete, cloud.Fault{})},
	{name: "delete", applies: 1},
	{
		name: "import", applies: 1, importID: "c", config: `{'name': 'c', 'size': 4}`,
		before: func(a cloud.Account, typ string) { a.Put(typ, "c", cloud.Fields{"name": "c", "zone": "a", "size": 3}) },
	},
}

var crossCases = []struct {
	typ      string
	protocol int
	steps    []step
}{
	{"sandbox_bucket", 5, namedLife},
	{"sandbox_topic", 6, namedLife},
	{"sandbox_bucket", 6, []step{
		{name: "invalid", fails: true, config: `{'name': 'a', 'size': -1}`},
		{name: "refused", applies: 1, fails: true, before: failOnce(cloud.Create, cloud.Fault{}), config: `{'name': 'a'}`},
		{name: "timeouts", applies: 1, config: `{'name': 'a', 'retention': [{'keep_days': 3}], 'timeouts': {'create': '5m'}}`},
		{name: "computed", applies: 1, config: `{'name': 'a', 'tier': 'cold', 'retention': [{}], 'timeouts': {'delete': '7m'}}`},
		{name: "delete", applies: 1},
		{name: "half made", applies: 1, fails: true, before: failOnce(cloud.Create, cloud.Fault{After: true, WithID: true}), config: `{'name': 'a'}`},
	}},
	{"sandbox_database", 5, []step{
		{name: "create", applies: 1, config: `{'name': 'a', 'pin': 9007199254740993, 'admin_password_wo': 'one', 'admin_password_wo_version': 1,
			'key_pair': {'public': 'p', 'private': 'q'}, 'user': [{'name': 'u', 'password': 's'}]}`},
		{name: "rotate", applies: 1, config: `{'name': 'a', 'admin_password_wo': 'two', 'admin_password_wo_version': 2}`},
		{name: "write-only alone", config: `{'name': 'a', 'admin_password_wo': 'three', 'admin_password_wo_version': 2}`},
		{name: "delete", applies: 1},
	}},
	{"sandbox_pipeline", 6, []step{
		{name: "create", applies: 1, config: `{'name': 'a', 'source': {'repository': 'r'}, 'steps': [{'command': 'x', 'weight': 0.1}],
			'checks': [{'command': 'y'}], 'hooks': {'h': {'command': 'z'}}, 'schedule': {}, 'stage': [{'name': 's', 'retries': 1}]}`},
		{name: "grow", applies: 1, config: `{'name': 'a', 'source': {'repository': 'r', 'branch': 'b'}, 'steps': [], 'hooks': {}, 'stage': [{'name': 's'}, {'name': 't'}]}`},
		{name: "shrink", applies: 1, config: `{'name': 'a'}`},
	}},
}

// The same provider goes through the same configurations with a CLI and with this
// package. It must be sent the same requests, and leave the same state.
func TestAgainstOpenTofu(t *testing.T) {
	// The pinned OpenTofu knows no resource identities.
	crossTest(t, "tofu", false)
}

func TestAgainstTerraform(t *testing.T) { crossTest(t, "terraform", true) }

func crossTest(t *testing.T, program string, identities bool) {
	t.Parallel()
	types, err := plugin.ReadSchema(t.Context(), plugin.Protocol6(sandbox.Protocol6))
	testbed.Must(t, err)
	for _, c := range crossCases {
		t.Run(fmt.Sprint(c.typ, " on protocol ", c.protocol), func(t *testing.T) {
			t.Parallel()
			resource := *types.Resources[c.typ]
			if !identities {
				resource.Identity = nil
			}
			cli := cliSide{newSide(t, c.protocol, c.typ, &resource), testbed.Tool(t, program), t.TempDir()}
			ours := newOurSide(newSide(t, c.protocol, c.typ, &resource), types)
			for _, st := range c.steps {
				if st.before != nil {
					st.before(cli.account(), c.typ)
					st.before(ours.account(), c.typ)
				}
				want, output := cli.run(st)
				got, err := ours.run(st)
				if want.Failed != st.fails {
					t.Fatalf("%s: %s failed: %v\n%s", st.name, program, want.Failed, output)
				}
				if diff := cmp.Diff(want, got); diff != "" {
					t.Errorf("%s (error %v): the outcome differs (-theirs +ours):\n%s", st.name, err, diff)
				}
				compareRequests(t, st, cli.take(t), ours.take(t))
			}
		})
	}
}

func compareRequests(t *testing.T, st step, theirs, ours []request) {
	want, got := essentials(st, theirs), essentials(st, ours)
	if applies := len(got[apply]); applies != st.applies {
		t.Errorf("%s: %d applies, want %d", st.name, applies, st.applies)
	}
	// Just before it applies, a CLI also upgrades the state that it has refreshed.
	if st.applies > 0 && len(want[upgrade]) == len(got[upgrade])+1 {
		want[upgrade] = want[upgrade][:len(got[upgrade])]
	}
	methods := maps.Clone(want)
	maps.Copy(methods, got)
	for method := range methods {
		if diff := cmp.Diff(want[method], got[method], cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s: %s differs (-theirs +ours):\n%s", st.name, method, diff)
		}
	}
}

const upgrade, planChange, apply = "UpgradeResourceState", "PlanResourceChange", "ApplyResourceChange"

// essentials sorts requests by method, without what we do otherwise on purpose.
func essentials(st step, requests []request) map[string][]map[string]any {
	kept := map[string][]map[string]any{}
	for _, r := range requests {
		switch {
		case st.replaces && isNull(r.Fields["config"]):
			// We replace by an ordinary delete, with a plan, private bytes and identity of its own: the process may die after it.
			delete(r.Fields, "plannedIdentity")
			if delete(r.Fields, "plannedPrivate"); r.Method == planChange {
				continue
			}
		case r.Method == planChange && isNull(r.Fields["priorState"]):
			// Only the last plan of a create is applied.
			kept[planChange] = slices.DeleteFunc(kept[planChange], func(earlier map[string]any) bool { return isNull(earlier["priorState"]) })
		}
		// A CLI validates and plans again before it applies.
		if !slices.ContainsFunc(kept[r.Method], func(seen map[string]any) bool { return cmp.Equal(seen, r.Fields) }) {
			kept[r.Method] = append(kept[r.Method], r.Fields)
		}
	}
	return kept
}

func isNull(field any) bool {
	value, sent := field.(map[string]any)
	return sent && len(value["msgpack"].(map[string]string)) == 0
}
