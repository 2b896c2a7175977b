package codec

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"k8s.io/apimachinery/pkg/util/validation"
	"pgregory.net/rapid"

	st "github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/pkg/internal/merge"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

// author writes manifests. namespace is that of its Secrets, if a manifest has to name it.
type author struct {
	secrets
	namespace string
	// shuffle, if set, orders the members of each set.
	shuffle func([]any) []any
}

// write gives a value as a user would, and puts its secrets into Secrets.
func (s author) write(t st.Fataler, shape *schema.Shape, fields kinds.Fields, v cty.Value) any {
	switch shape.Kind {
	case schema.Object:
		object := map[string]any{}
		for _, f := range fields {
			switch member := v.GetAttr(f.Schema.Name); {
			case member.IsNull():
			case f.Secret:
				object[f.JSON] = s.store(t, f, member)
			case f.Single:
				object[f.JSON] = s.write(t, f.Schema.Shape.Elem, f.Fields, member.AsValueSlice()[0])
			default:
				object[f.JSON] = s.write(t, f.Schema.Shape, f.Fields, member)
			}
		}
		return object
	case schema.Map:
		entries := map[string]any{}
		for key, entry := range v.AsValueMap() {
			entries[key] = s.write(t, shape.Elem, fields, entry)
		}
		return entries
	case schema.List, schema.Set:
		items := []any{}
		for _, item := range v.AsValueSlice() {
			items = append(items, s.write(t, shape.Elem, fields, item))
		}
		if shape.Kind == schema.Set && s.shuffle != nil {
			return s.shuffle(items)
		}
		return items
	default:
		return Plain(v)
	}
}

func (s author) store(t st.Fataler, f *kinds.Field, v cty.Value) any {
	name, data := fmt.Sprint("s", len(s.secrets)), map[string][]byte{}
	s.secrets[s.namespace+"/"+name] = data
	whole := map[string]any{"name": name}
	if s.namespace != "" {
		whole["namespace"] = s.namespace
	}
	put := func(key, text string) any {
		ref := maps.Clone(whole)
		ref["key"], data[key] = key, []byte(text)
		return ref
	}
	switch {
	case f.SecretForm() == kinds.WholeSecret:
		for key, entry := range v.AsValueMap() {
			put(key, entry.AsString())
		}
		return whole
	case f.SecretForm() == kinds.SecretKeys:
		refs := []any{}
		for i, item := range v.AsValueSlice() {
			refs = append(refs, put(fmt.Sprint(i), item.AsString()))
		}
		return refs
	case f.Schema.Shape.Kind == schema.String:
		return put("key", v.AsString())
	default:
		return put("key", asJSON(t, s.write(t, f.Schema.Shape, kinds.Verbatim(f.Schema.Shape), v)))
	}
}

func TestAnyManifestDecodesWithoutLoss(t *testing.T) {
	st.Check(t, func(t *rapid.T) {
		body := st.Body().Draw(t, "body")
		fields, stored := st.Fields(body), author{secrets: secrets{}}
		for range 3 {
			want := st.Partial(body).Draw(t, "arguments")
			d := stored.decoder()
			got, err := d.Decode(body, fields, "", parseObject(t, []byte(asJSON(t, stored.write(t, body, fields, want)))))
			if err != nil || len(d.Unavailable) > 0 {
				t.Fatal(err, d.Unavailable)
			}
			same(t, got, want)
		}
	})
}

func TestShufflingAManifestsSetsChangesNothing(t *testing.T) {
	st.Check(t, func(t *rapid.T) {
		body := st.Body().Draw(t, "body")
		fields, enforced, seeds := st.Fields(body), st.Partial(body).Draw(t, "forProvider"), st.Partial(body).Draw(t, "initProvider")
		merged := func(shuffle func([]any) []any) merge.Result {
			stored := author{secrets: secrets{}, shuffle: shuffle}
			decode := func(v cty.Value) cty.Value {
				manifest := parseObject(t, []byte(asJSON(t, stored.write(t, body, fields, v))))
				d := stored.decoder()
				decoded, err := d.Decode(body, fields, "", manifest)
				if err != nil {
					t.Fatal(err)
				}
				return decoded
			}
			return merge.Merge(body, decode(enforced), decode(seeds))
		}
		want, got := merged(nil), merged(func(items []any) []any { return append([]any{}, rapid.Permutation(items).Draw(t, "order")...) })
		same(t, got.Config, want.Config)
		if fmt.Sprintf("%#v", got.Seeded) != fmt.Sprintf("%#v", want.Seeded) {
			t.Fatalf("seeded %#v, want %#v", got.Seeded, want.Seeded)
		}
	})
}

func TestAnyValueWithoutSecretsEncodesWithoutLoss(t *testing.T) {
	st.Check(t, func(t *rapid.T) {
		body := st.Body().Draw(t, "body")
		fields, want := kinds.Verbatim(body), st.State(body).Draw(t, "state")
		shown := asJSON(t, Encoder{View: kinds.AtProvider}.Encode(fields, want))
		got, err := (&Decoder{View: kinds.AtProvider}).Decode(body, fields, "", parseObject(t, []byte(shown)))
		if err != nil {
			t.Fatal(err)
		}
		same(t, got, want)
		if changes := Changes(fields, want, got); len(changes) > 0 {
			t.Fatalf("%#v changed", changes[0].Path)
		}
	})
}

const canary = "canary"

// planted returns v with a canary for each string that the schema marks secret, and their count.
func planted(t *rapid.T, body *schema.Shape, v cty.Value) (_ cty.Value, count int) {
	v, err := cty.Transform(v, func(path cty.Path, v cty.Value) (cty.Value, error) {
		if v.Type() != cty.String || v.IsNull() || !underSecret(body, path) {
			return v, nil
		}
		count++
		return cty.StringVal(fmt.Sprintf("%s%04d", canary, count)), nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return v, count
}

func underSecret(shape *schema.Shape, path cty.Path) bool {
	for _, step := range path {
		if shape.Kind.IsCollection() {
			shape = shape.Elem
			continue
		}
		attr, _ := step.(cty.GetAttrStep)
		f := shape.Field(attr.Name)
		if f == nil || f.Sensitive || f.WriteOnly {
			return f != nil
		}
		shape = f.Shape
	}
	return false
}

func TestEverySecretIsPublishedAndNoneIsShown(t *testing.T) {
	st.Check(t, func(t *rapid.T) {
		body := st.Body().Filter(func(body *schema.Shape) bool { return HoldsSecret(st.Fields(body)) }).Draw(t, "body")
		fields := st.Fields(body)
		before, _ := planted(t, body, st.Partial(body).Draw(t, "before"))
		state, count := planted(t, body, st.State(body).Draw(t, "state"))

		shown := asJSON(t, Encoder{View: kinds.AtProvider}.Encode(fields, state)) + asJSON(t, Encoder{View: kinds.ForProvider}.Encode(fields, state))
		for _, c := range append(Changes(fields, before, state), Changes(fields, cty.NilVal, state)...) {
			old, fresh := c.Describe()
			path, _ := FieldPath(fields, c.Path)
			shown += path + old + fresh
		}
		if strings.Contains(shown, canary) {
			t.Fatalf("a secret is shown: %s", shown)
		}

		published := ""
		for key, data := range ConnectionDetails(&kinds.Definition{Fields: fields}, state) {
			if problems := validation.IsConfigMapKey(key); len(problems) > 0 {
				t.Fatal(key, problems)
			}
			published += string(data)
		}
		masked := strings.Join(SecretsIn(fields, state), " ")
		if strings.Count(published, canary) != count || strings.Count(masked, canary) != count {
			t.Fatalf("of %d secrets, these are published: %s, and these masked: %s", count, published, masked)
		}
	})
}

func TestAPublishedSecretOfAnyTypeReadsBack(t *testing.T) {
	st.Check(t, func(t *rapid.T) {
		body := st.Body().Draw(t, "body")
		state, fields := st.State(body).Draw(t, "state"), kinds.Verbatim(body)
		for _, f := range fields {
			if f.Secret = true; f.SecretForm() != kinds.SecretKey {
				state = values.WithAttr(state, f.Schema.Name, cty.NullVal(f.Schema.Type()))
			}
		}
		def := &kinds.Definition{Fields: fields}
		same(t, Rebuild(def, cty.NilVal, cty.NilVal, ConnectionDetails(def, state)), state)
	})
}
