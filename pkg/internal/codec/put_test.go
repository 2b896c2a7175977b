package codec

import (
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

// A spec with part of a value would have the next update remove the rest.
func TestPutWritesNoValueThatASecretWouldCutShort(t *testing.T) {
	fields := kinds.Verbatim(schema.ShapeOf(cty.Object(map[string]cty.Type{"tags": cty.Map(cty.String)}), true))
	tags := cty.MapVal(map[string]cty.Value{"env": cty.StringVal("prod"), "team": cty.StringVal("web")})
	for secret, want := range map[string]bool{"prod": false, "other": true} {
		spec := map[string]any{}
		written := Encoder{View: kinds.ForProvider, Secrets: mask.Secrets{secret}}.Put(fields, spec, cty.GetAttrPath("tags"), tags)
		if written != want || (spec["tags"] != nil) != want {
			t.Errorf("with the secret %s: %v, and the spec is %v", secret, written, spec)
		}
	}
}

func TestPutWritesNoLargeValue(t *testing.T) {
	for length, want := range map[int]bool{maxPut / 2: true, maxPut: false} {
		value := cty.StringVal(strings.Repeat("x", length))
		if written := (Encoder{View: kinds.ForProvider}).Put(fields, map[string]any{}, cty.GetAttrPath("name"), value); written != want {
			t.Errorf("%d bytes: %v", length, written)
		}
	}
}
