package merge

import (
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	st "github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/schema"
)

// manifest is a random resource with both of its views.
type manifest struct {
	Result
	body           *schema.Shape
	enforced, seed cty.Value
}

// checkManifests runs a property on several manifests for each schema, since most merge trivially.
func checkManifests(t *testing.T, property func(*rapid.T, manifest)) {
	t.Helper()
	st.Check(t, func(t *rapid.T) {
		body := st.Body().Filter(hasUniformMembers).Draw(t, "body")
		for range 5 {
			m := manifest{body: body, enforced: st.Partial(body).Draw(t, "forProvider"), seed: st.Partial(body).Draw(t, "initProvider")}
			m.Result = Merge(body, m.enforced, m.seed)
			property(t, m)
		}
	})
}

// hasUniformMembers is false where a collection holds dynamic values. Its members
// must share one type, so mixing two such collections converts some of them.
func hasUniformMembers(object *schema.Shape) bool {
	return !slices.ContainsFunc(object.Fields, func(f *schema.Field) bool {
		mixed := f.Type().IsCollectionType() && f.Type().HasDynamicTypes() && (f.Shape.Kind == schema.Map || f.Shape.Innermost().Kind == schema.Object)
		return mixed || !hasUniformMembers(f.Shape.Innermost())
	})
}

// leaves returns the paths of the values in v that are never taken apart.
func leaves(shape *schema.Shape, path cty.Path, v cty.Value) (paths []cty.Path) {
	switch {
	case v.IsNull():
	case shape.Kind == schema.Object:
		for _, f := range shape.Fields {
			paths = append(paths, leaves(f.Shape, path.GetAttr(f.Name), v.GetAttr(f.Name))...)
		}
	case shape.Kind == schema.Map || (shape.Kind == schema.List && shape.Innermost().Kind == schema.Object):
		for key, member := range v.Elements() {
			paths = append(paths, leaves(shape.Elem, path.Index(key), member)...)
		}
	default:
		paths = []cty.Path{path}
	}
	return paths
}

func replaced(v cty.Value, path Pattern, with cty.Value) cty.Value {
	if len(path) == 0 {
		return with
	}
	switch step := path[0]; {
	case step.Index != nil:
		items := values.Items(v)
		items[*step.Index] = replaced(items[*step.Index], path[1:], with)
		return values.Sequence(v.Type(), items)
	case step.Key != nil:
		entries := values.Entries(v)
		entries[*step.Key] = replaced(entries[*step.Key], path[1:], with)
		return values.Mapping(v.Type(), entries)
	default:
		return values.WithAttr(v, step.Name, replaced(v.GetAttr(step.Name), path[1:], with))
	}
}

// changed returns v with a fresh random value at a path, as someone outside would make it.
func (m manifest) changed(t *rapid.T, v cty.Value, path cty.Path) cty.Value {
	holder := &schema.Field{Name: "v", Shape: m.body, Required: true}
	for _, step := range PatternOf(path) {
		if step.Name == "" {
			holder.Shape, holder.Form = holder.Shape.Elem, schema.Attribute
		} else {
			f := holder.Shape.Field(step.Name)
			holder.Shape, holder.Form = f.Shape, f.Form
		}
	}
	return replaced(v, PatternOf(path), st.State(schema.NewObject(holder)).Draw(t, "outside").GetAttr("v"))
}

func (m manifest) desired(observed cty.Value) cty.Value {
	return NewPaths(m.Seeded).Copy(m.Config, observed)
}

func TestForProviderAlwaysSurvives(t *testing.T) {
	checkManifests(t, func(t *rapid.T, m manifest) {
		observed := st.State(m.body).Draw(t, "observed")
		var everything []Pattern
		for _, path := range leaves(m.body, nil, observed) {
			everything = append(everything, PatternOf(path), PatternOf(path[:1]))
		}
		later := m.AfterCreate(m.body, observed)
		leftAlone := NewPaths(m.Seeded, LeftAlone(m.body, everything, m.enforced, observed)).Copy(later, observed)
		for when, got := range map[string]cty.Value{"created": m.Config, "later": later, "desired": m.desired(observed), "left alone": leftAlone} {
			if errs := got.Type().TestConformance(m.body.Type()); errs != nil {
				t.Fatalf("%s: %v", when, errs)
			}
			for _, path := range leaves(m.body, nil, m.enforced) {
				same(t, when+" at "+pathsText([]cty.Path{path}), values.At(got, path), values.At(m.enforced, path))
			}
		}
	})
}

func TestWhatForProviderDoesNotSetIsASeed(t *testing.T) {
	checkManifests(t, func(t *rapid.T, m manifest) {
		for _, path := range leaves(m.body, nil, m.Config) {
			seeded := slices.ContainsFunc(m.Seeded, path.HasPrefix)
			if seeded != values.At(m.enforced, path).IsNull() {
				t.Fatalf("%s: seeded is %v", pathsText([]cty.Path{path}), seeded)
			}
			if seeded {
				same(t, "seed", values.At(m.Config, path), values.At(m.seed, path))
			}
		}
	})
}

// A set has an order only in a manifest, so the codec's tests shuffle it.
func TestNoPathLeadsIntoASet(t *testing.T) {
	checkManifests(t, func(t *rapid.T, m manifest) {
		for _, path := range slices.Concat(m.Seeded, m.Hidden) {
			for i := range path {
				if values.At(m.Config, path[:i]).Type().IsSetType() {
					t.Fatalf("%#v leads into a set", path)
				}
			}
		}
	})
}

func TestAnOutsideChangeToASeedIsNeverADiff(t *testing.T) {
	checkManifests(t, func(t *rapid.T, m manifest) {
		observed := m.Config
		for _, path := range m.Seeded {
			observed = m.changed(t, observed, path)
			same(t, "desired", m.desired(observed), observed)
		}
	})
}

func TestAnOutsideChangeToAnEnforcedPathIsAlwaysUndone(t *testing.T) {
	checkManifests(t, func(t *rapid.T, m manifest) {
		for _, path := range leaves(m.body, nil, m.enforced) {
			same(t, "desired", m.desired(m.changed(t, m.Config, path)), m.Config)
		}
	})
}

func TestAnOutsideChangeToWhatIsLeftAloneIsNeverADiff(t *testing.T) {
	checkManifests(t, func(t *rapid.T, m manifest) {
		for _, path := range m.Seeded {
			observed := m.changed(t, m.enforced, path)
			paths := LeftAlone(m.body, []Pattern{PatternOf(path)}, m.enforced, observed)
			same(t, "desired", NewPaths(paths).Copy(m.enforced, observed), observed)
		}
	})
}

func TestNoUnavailableSeedIsNeededAfterCreation(t *testing.T) {
	checkManifests(t, func(t *rapid.T, m manifest) {
		seed := m.seed
		for _, path := range leaves(m.body, nil, m.seed) {
			if rapid.Bool().Draw(t, "unavailable") {
				seed = replaced(seed, PatternOf(path), cty.UnknownVal(values.At(seed, path).Type()))
			}
		}
		// The object is as it was created, when every seed was there.
		later := Merge(m.body, m.enforced, seed).AfterCreate(m.body, m.Config)
		if !later.IsWhollyKnown() {
			t.Fatalf("still needs a seed: %#v", later)
		}
		for _, path := range leaves(m.body, nil, m.enforced) {
			same(t, "enforced", values.At(later, path), values.At(m.enforced, path))
		}
	})
}
