package providerconfig

import (
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty"

	st "github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

func TestOfTheCredentialsOnlyAnUnmarkedPlaceIsNoSecret(t *testing.T) {
	body := schema.NewObject(st.Attribute("region", cty.String), st.Attribute("zone", cty.String, st.Sensitive), st.Attribute("key", cty.String))
	r := Resolver{Provider: &kinds.Settings{Config: body, Fields: st.Fields(body)}}
	got := r.secretsAmong(st.Value(t, body, "{'region':'north','zone':'marked','key':'unmarked'}"))
	if slices.Sort(got); !slices.Equal(got, []string{"marked", "unmarked"}) {
		t.Errorf("got %q", got)
	}
}
