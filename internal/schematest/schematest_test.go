package schematest

import (
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"
	"pgregory.net/rapid"

	"github.com/planewright/planewright/pkg/schema"
)

func TestValuesConformAndCanBeSent(t *testing.T) {
	Check(t, func(t *rapid.T) {
		body := Body().Draw(t, "body")
		for _, values := range []*rapid.Generator[cty.Value]{Arguments(body), Partial(body), State(body)} {
			v := values.Draw(t, "value")
			if errs := v.Type().TestConformance(body.Type()); errs != nil {
				t.Fatal(errs)
			}
			if _, err := msgpack.Marshal(v, body.Type()); err != nil {
				t.Fatal(err)
			}
		}
	})
}

// A property over schemas proves little if the schemas are all alike.
func TestEveryFormAndKindTurnsUp(t *testing.T) {
	type sort struct {
		form schema.Form
		kind schema.Kind
	}
	seen, secrets := map[sort]bool{}, map[schema.Kind]bool{}
	var walk func(*schema.Shape)
	walk = func(object *schema.Shape) {
		for _, f := range object.Fields {
			seen[sort{f.Form, f.Shape.Kind}] = true
			if f.Sensitive || f.WriteOnly {
				secrets[f.Shape.Kind] = true
			}
			walk(f.Shape.Innermost())
		}
	}
	for seed := range 100 {
		walk(Body().Example(seed))
	}
	// Nine kinds of attribute, four nesting modes of nested attribute and five of block.
	if len(seen) != 18 || len(secrets) != 9 {
		t.Errorf("saw %d of 18 sorts of field and %d of 9 kinds of secret: %v, %v", len(seen), len(secrets), seen, secrets)
	}
}
