package engine

import (
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	st "github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/schema"
)

func TestASummaryHasTheCausesFirstAndTheUnknownLast(t *testing.T) {
	type members = map[string]cty.Value
	text, unknown := cty.StringVal, cty.UnknownVal(cty.String)
	fields := st.Fields(schema.NewObject(
		st.Attribute("arn", cty.String, st.ComputedOnly), st.Attribute("count", cty.String, st.ComputedOnly), st.Attribute("id", cty.String, st.ComputedOnly),
		st.Attribute("object", cty.DynamicPseudoType), st.Attribute("policy", cty.String), st.Attribute("zone", cty.String),
	))
	long := strings.Repeat("ö", 200) + "hunter2"
	plan := &lifecycle.Plan{
		Action: lifecycle.Replace, Replace: []cty.Path{cty.GetAttrPath("zone"), cty.GetAttrPath("object").GetAttr("name")},
		Prior: lifecycle.State{Value: cty.ObjectVal(members{
			"arn": text("a"), "count": text("1"), "id": text("a"), "policy": text(long + " Allow"), "zone": text("a"),
			"object": cty.ObjectVal(members{"name": text("a"), "size": text("1")}),
		})},
		Planned: cty.ObjectVal(members{
			"arn": unknown, "count": text("2"), "id": unknown, "policy": text(long + " Deny"), "zone": unknown,
			"object": cty.ObjectVal(members{"name": text("b"), "size": text("2"), "time": unknown, "uid": unknown, "version": unknown}),
		}),
	}
	lead := "…" + strings.Repeat("ö", 14) + "(sensitive) "
	want := `Replace:
spec.forProvider.xobject.name: "a" -> "b" (forces replacement)
spec.forProvider.xzone: "a" -> (known after apply) (forces replacement)
spec.forProvider.xobject.size: "1" -> "2"
spec.forProvider.xpolicy: ` + lead + `Allow" -> ` + lead + `Deny"
status.atProvider.xcount: "1" -> "2"
Known after apply: status.atProvider.xarn, status.atProvider.xid, spec.forProvider.xobject.time and 2 more`
	if got := summarize(fields, plan, mask.Secrets{"hunter2"}.Text); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
