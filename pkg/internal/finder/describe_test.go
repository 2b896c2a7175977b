package finder_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/zclconf/go-cty/cty"

	st "github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/pkg/internal/finder"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

type texts = map[string]string

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func describe(t *testing.T, f finder.Finder, state, identity string) *ownership.Object {
	t.Helper()
	object := lifecycle.State{Value: value(t, f, state)}
	if identity != "" {
		object.Identity = st.Value(t, f.Kind.Schema.Identity.Body, identity)
	}
	return finder.Identifier(f).Describe(object)
}

// Keys are stored, so these are written out.
func TestDescribe(t *testing.T) {
	withARN := &schema.Resource{Body: schema.NewObject(st.Attribute("id", cty.String), st.Attribute("arn", cty.String))}
	toARN := &schema.Resource{Body: schema.NewObject(st.Attribute("id", cty.String), st.Attribute("arn", cty.String))}
	withARN.Body.Field("arn").Optional, withARN.Body.Field("arn").Computed = false, true
	for reason, c := range map[string]struct {
		finder          finder.Finder
		state, identity string
		want            ownership.Object
	}{
		"an identity with a place": {
			kind(t, "log", ""), `{'id': 'a', 'name': 'a', 'region': 'south'}`, `{'name': 'a', 'region': 'south', 'account_id': '1'}`,
			ownership.Object{Key: "a5c786b09ba0f1ab678ae5cba650d544", ID: "a", Identity: []byte(`{"name":"a"}`), Scope: texts{"region": "south", "account_id": "1"}},
		},
		"an optional part that is no place": {
			identified(t, "name"), `{'name': 'a', 'zone': 'z'}`, `{'name': 'a', 'zone': 'z'}`,
			ownership.Object{Key: "c224b2f4e1cd3372e46c198640a0f167", Identity: []byte(`{"name":"a","zone":"z"}`)},
		},
		"only an ID": {kind(t, "server", ""), `{'id': 's', 'name': 'a', 'url': 'u'}`, "", ownership.Object{Key: "6e834864efb45683f0c4cbf52eee3963", ID: "s", Arguments: texts{"name": "ca978112"}}},
		"an ID that is a secret": {
			kind(t, "database", ""), `{'id': 'a-long-password', 'password': 'a-long-password'}`, "", ownership.Object{Key: "9c88a695ca0a9ca6e85f1599da26d42f"},
		},
		"an ARN has the account": {
			finderOf(t, &kinds.Definition{TerraformType: "acme_thing", Schema: withARN, Fields: st.Fields(withARN.Body)}), `{'id': 'a', 'arn': 'arn:aws:iam::12:role/a'}`, "",
			ownership.Object{Key: "e9cdeedcdfa8ebb1a99ed3a7af068c47", ID: "a", Scope: texts{"account_id": "12"}},
		},
		"and is the key, by whichever name the object was imported": {
			finderOf(t, &kinds.Definition{TerraformType: "acme_thing", Schema: withARN, Fields: st.Fields(withARN.Body)}), `{'id': 'arn:aws:iam::12:role/a', 'arn': 'arn:aws:iam::12:role/a'}`, "",
			ownership.Object{Key: "e9cdeedcdfa8ebb1a99ed3a7af068c47", ID: "arn:aws:iam::12:role/a", Scope: texts{"account_id": "12"}},
		},
		"an ARN that is an argument says nothing": {
			finderOf(t, &kinds.Definition{TerraformType: "acme_thing", Schema: toARN, Fields: st.Fields(toARN.Body)}), `{'id': 'a', 'arn': 'arn:aws:iam::12:role/a'}`, "",
			ownership.Object{Key: "fa1bda15641acb446f655fa347e07f13", ID: "a", Arguments: texts{"arn": "174b7979"}},
		},
		"only a state": {kind(t, "nonce", ""), `{'id': 'none', 'name': 'a', 'value': 'hidden'}`, "", ownership.Object{Outputs: []byte(`{"xid":"none","xname":"a"}`)}},
	} {
		equal(t, reason, *describe(t, c.finder, c.state, c.identity), c.want)
	}
}

func TestOnlyAnotherAddressIsAnotherServer(t *testing.T) {
	server := func(settings string) string {
		f := kind(t, "server", "")
		f.Settings = st.Value(t, f.Provider.Config, settings)
		return describe(t, f, `{'id': 's'}`, "").Server
	}
	first := server(`{'endpoint': 'https://one', 'token': 'a'}`)
	equal(t, "the same server", []bool{server(`{'endpoint': 'https://ONE/', 'token': 'b'}`) == first, server(`{'endpoint': 'https://two'}`) == first}, []bool{true, false})
}

func TestOnlyWhatIdentifiesAnObjectContradictsIt(t *testing.T) {
	f := kind(t, "log", "")
	state := value(t, f, `{'name': 'a', 'region': 'north', 'class': 'hot'}`)
	for arguments, want := range map[string][]string{
		`{}`: nil, `{'name': 'a', 'class': 'cold'}`: nil, `{'name': 'b'}`: {"name"}, `{'name': 'b', 'region': 'south'}`: {"name", "region"},
	} {
		equal(t, arguments, finder.Identifier(f).Contradictions(value(t, f, arguments), state), want)
	}
}

func TestNaming(t *testing.T) {
	f := kind(t, "log", "")
	state := value(t, f, `{'name': 'a', 'region': 'south', 'class': 'a'}`)
	equal(t, "of a plain name", finder.Identifier(f).Naming("a", state), texts{"name": "a"})
	equal(t, "of one with the region", finder.Identifier(f).Naming("a@south", state), texts{"name": "a", "region": "south"})

	f = kind(t, "server", "")
	for name, want := range map[string]bool{"web": true, "https://cloud/1/web": true, "arn:web": true, "cobweb": false, "server-1": false} {
		equal(t, "whether the arguments choose "+name, finder.Identifier(f).ChoosesName(t.Context(), name, value(t, f, `{'name': 'web'}`)), want)
	}
}
