package lifecycle_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/sandbox/forms"
	"github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/merge"
	"github.com/planewright/planewright/pkg/plugin"
)

func TestAWholeLife(t *testing.T) {
	const first = `{'name': 'a', 'readers': ['x', 'y'], 'tags': {'k': 'v'}, 'rule': [{'port': 80}, {'port': 443, 'sources': ['s']}]}`
	const second = `{'name': 'a', 'size': 0, 'readers': ['y'], 'rule': [{'port': 80}]}`
	each(t, func(t *testing.T, s subject) {
		st := s.create(first)
		wantText(t, st.Value, "size", "10")
		wantText(t, st.Identity, "name", "a")
		s.plan(st, first, lifecycle.NoOp)

		st = s.apply(s.plan(st, second, lifecycle.Update))
		if f := s.remote(); f.String("size") != "0" || len(f.Blocks("rule")) != 1 || len(f.Map("tags")) != 0 {
			t.Errorf("the cloud holds %s", f.JSON())
		}
		s.plan(st, second, lifecycle.NoOp)

		s.account.Change(s.Type, "a", cloud.Fields{"size": 7})
		st = s.apply(s.plan(s.restart(st), second, lifecycle.Update))
		wantText(t, st.Value, "size", "0")

		left, err := s.Delete(t.Context(), st)
		testbed.Must(t, err)
		if left.Exists() || s.restart(st).Exists() || s.account.Writes() != 4 {
			t.Errorf("after the delete and %d writes there is %#v", s.account.Writes(), left.Value)
		}
	}, named...)
}

func TestAReplacementNamesItsCausesAndIsNotApplied(t *testing.T) {
	each(t, func(t *testing.T, s subject) {
		plan := s.plan(s.create(`{'name': 'a'}`), `{'name': 'b', 'zone': 'z', 'size': 1}`, lifecycle.Replace)
		if want := []cty.Path{cty.GetAttrPath("name"), cty.GetAttrPath("zone")}; !slices.EqualFunc(plan.Replace, want, cty.Path.Equals) {
			t.Errorf("the causes are %#v", plan.Replace)
		}
		if _, err := s.Apply(t.Context(), plan); !errors.Is(err, plugin.ErrNotSent) || s.account.Writes() != 1 {
			t.Errorf("applying it gave %v", err)
		}
	}, named...)
}

func TestSeededPathsFollowWhatIsObserved(t *testing.T) {
	each(t, func(t *testing.T, s subject) {
		seeds := s.value(`{'size': 5, 'zone': 'z', 'readers': ['x'], 'tags': {'changed': '1', 'removed': '1'}}`)
		desired := func(forProvider string) lifecycle.Desired {
			merged := merge.Merge(s.Schema.Body, s.value(forProvider), seeds)
			return lifecycle.Desired{Config: merged.Config, Ignore: merge.NewPaths(merged.Seeded).Copy}
		}
		d := desired(`{'name': 'a', 'tags': {'kept': '1'}}`)
		st := s.apply(s.planFor(lifecycle.State{}, d, lifecycle.Create))
		wantText(t, st.Value, "size", "5")

		// A bucket's validator refuses this size, and another zone would force a replacement.
		s.account.Change(s.Type, "a", cloud.Fields{
			"size": 5000, "zone": "y", "readers": []string{"p", "q"}, "tags": cloud.Fields{"kept": "1", "changed": "2"},
		})
		st = s.restart(st)
		s.planFor(st, d, lifecycle.NoOp)

		s.apply(s.planFor(st, desired(`{'name': 'a', 'tags': {'kept': '2'}}`), lifecycle.Update))
		f := s.remote()
		if f.String("size") != "5000" || f.String("zone") != "y" || !slices.Equal(f.Strings("readers"), []string{"p", "q"}) ||
			f.Map("tags").JSON() != `{"changed":"2","kept":"2"}` {
			t.Errorf("the cloud holds %s", f.JSON())
		}
	}, named...)
}

func TestAFailedReadIsNotAbsence(t *testing.T) {
	each(t, func(t *testing.T, s subject) {
		st := s.create(`{'name': 'a'}`)
		s.account.Inject(cloud.Match{Op: cloud.Read}, cloud.Fault{Error: "slow down"})
		kept, err := s.Refresh(t.Context(), st)
		wantError(t, err, "slow down")
		if s.stored(kept) != s.stored(st) {
			t.Errorf("the state became %s", s.stored(kept))
		}
	}, named...)
}

func TestImport(t *testing.T) {
	byIdentity := func(name string) lifecycle.Target {
		return lifecycle.Target{ID: "unused", Identity: cty.ObjectVal(map[string]cty.Value{"name": cty.StringVal(name)})}
	}
	each(t, func(t *testing.T, s subject) {
		s.create(`{'name': 'a', 'size': 3}`)
		for _, target := range []lifecycle.Target{{ID: "a"}, byIdentity("a")} {
			st, err := s.Import(t.Context(), target)
			testbed.Must(t, err)
			wantText(t, st.Identity, "name", "a")
			s.plan(st, `{'name': 'a', 'size': 3}`, lifecycle.NoOp)
		}
		for _, target := range []lifecycle.Target{{ID: "b"}, byIdentity("b")} {
			if st, err := s.Import(t.Context(), target); err != nil || st.Exists() {
				t.Errorf("importing nothing gave %#v, %v", st.Value, err)
			}
		}
		if _, err := s.Import(t.Context(), lifecycle.Target{}); !errors.Is(err, plugin.ErrNotSent) {
			t.Errorf("importing by no name gave %v", err)
		}
		s.account.Inject(cloud.Match{Op: cloud.Read}, cloud.Fault{Error: "slow down"})
		if _, err := s.Import(t.Context(), lifecycle.Target{ID: "a"}); err == nil || errors.Is(err, lifecycle.ErrImport) {
			t.Errorf("a failed read gave %v", err)
		}
	}, named...)
}

func TestATypeWithNoImporterSaysSo(t *testing.T) {
	each(t, func(t *testing.T, s subject) {
		if _, err := s.Import(t.Context(), lifecycle.Target{ID: "a"}); !errors.Is(err, lifecycle.ErrNotImportable) {
			t.Error(err)
		}
	}, "sandbox_ticket")
}

func TestValidationGivesPathsAndWarnings(t *testing.T) {
	each(t, func(t *testing.T, s subject) {
		for config, want := range map[string]cty.Path{
			`{}`:                                   cty.GetAttrPath("name"),
			`{'name': 'a', 'size': -1}`:            cty.GetAttrPath("size"),
			`{'name': 'a', 'rule': [{}]}`:          cty.GetAttrPath("rule"),
			`{'name': 'a', 'retention': [{}, {}]}`: cty.GetAttrPath("retention"),
			`{'name': 'a', 'retention': [{'keep_days': 0}]}`: cty.GetAttrPath("retention").IndexInt(0).GetAttr("keep_days"),
		} {
			faults, _ := errors.AsType[plugin.Diagnostics](s.Validate(t.Context(), s.value(config)))
			if len(faults) != 1 || !faults[0].Path.Equals(want) {
				t.Errorf("%s gave %#v", config, faults)
			}
		}
		var warnings []plugin.Diagnostic
		s.Warn = func(d plugin.Diagnostic) { warnings = append(warnings, d) }
		testbed.Must(t, s.Validate(t.Context(), s.value(`{'name': 'a', 'acl': 'open'}`)))
		if len(warnings) != 1 || !strings.Contains(warnings[0].String(), "Use readers") {
			t.Errorf("the warnings are %v", warnings)
		}
	}, "sandbox_bucket")
}

func TestDataSources(t *testing.T) {
	forms.Each(t, func(t *testing.T, in forms.Instance) {
		made := in.Account.Put(in.Type, "", cloud.Fields{"name": "a"})
		data := lifecycle.Resource{Provider: in.Provider, Type: in.Type, Schema: in.Types.DataSources[in.Type]}
		found, err := data.ReadData(t.Context(), schematest.Value(t, data.Schema.Body, `{'name': 'a'}`))
		testbed.Must(t, err)
		wantText(t, found, "id", made.ID)
		_, err = data.ReadData(t.Context(), schematest.Value(t, data.Schema.Body, `{'name': 'b'}`))
		wantError(t, err, "no sandbox_network matches")
	}, "sandbox_network")
}

func TestList(t *testing.T) {
	forms.Each(t, func(t *testing.T, in forms.Instance) {
		for _, name := range []string{"a", "b", "a"} {
			in.Account.Put(in.Type, "", cloud.Fields{"name": name})
		}
		r, arguments := lifecycle.Resource{Provider: in.Provider, Type: in.Type, Schema: in.Types.Resources[in.Type]}, in.Types.Lists[in.Type]
		targets, err := r.List(t.Context(), arguments, schematest.Value(t, arguments, `{'name': 'a'}`))
		if err != nil || len(targets) != 2 {
			t.Fatalf("got %v, %v", targets, err)
		}
		st, err := r.Import(t.Context(), targets[1])
		testbed.Must(t, err)
		wantText(t, st.Value, "id", "volume-000003")

		in.Account.Inject(cloud.Match{Op: cloud.List}, cloud.Fault{Error: "slow down"})
		_, err = r.List(t.Context(), arguments, cty.NilVal)
		wantError(t, err, "slow down")
	}, "sandbox_volume")
}
