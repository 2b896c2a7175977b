package codec

import (
	"errors"
	"fmt"
	"testing"

	st "github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/pkg/kinds"
)

// decodeReferring resolves a name to itself, and a selector to its label.
func decodeReferring(t *testing.T, spec string) string {
	t.Helper()
	referring := st.Fields(body)
	referring.Named("name").References = []kinds.Reference{{Ref: "aRef", Selector: "aSelector"}, {Ref: "bRef", Selector: "bSelector"}}
	referring.Named("ports").References = []kinds.Reference{{Ref: "cRefs", Selector: "cSelector"}, {Ref: "dRefs", Selector: "dSelector"}}
	d := Decoder{View: kinds.ForProvider, Resolve: func(r Reference) (found []any, _ error) {
		if r.Selector != nil {
			return []any{r.Selector.MatchLabels["is"]}, nil
		}
		for _, target := range r.Names {
			if target.Name == "unready" {
				return nil, errors.New("not ready")
			}
			if target.Name != "optional" {
				found = append(found, target.Name)
			}
		}
		return found, nil
	}}
	v, err := d.Decode(body, referring, "", manifest(t, spec))
	if err != nil {
		return err.Error()
	}
	if !v.IsWhollyKnown() {
		return fmt.Sprint("unknown: ", errors.Join(d.Unavailable...))
	}
	return asJSON(t, Encoder{View: kinds.ForProvider}.Encode(referring, v))
}

func TestReferences(t *testing.T) {
	const selector, always = "'aSelector':{'matchLabels':{'is':'selected'}", "'policy':{'resolve':'Always'}"
	for spec, want := range map[string]string{
		"'aRef':{'name':'a'}":                                  `{"xname":"a"}`,
		selector + "}":                                         `{"xname":"selected"}`,
		selector + "},'aRef':{'name':'a'}":                     `{"xname":"a"}`,
		selector + "," + always + "},'aRef':{'name':'a'}":      `{"xname":"selected"}`,
		"'xname':'written','aRef':{'name':'a'}":                `{"xname":"written"}`,
		"'xname':'written','aRef':{'name':'a'," + always + "}": `{"xname":"a"}`,
		"'aRef':{'name':'optional'}":                           `{}`,
		"'cRefs':[{'name':'2'}],'dRefs':[{'name':'1'}]":        `{"xports":[1,2]}`,
		"'cRefs':[]":                              `{"xports":[]}`,
		"'aRef':{'name':'unready'}":               "unknown: aRef: not ready",
		"'aRef':{'name':'a'},'bRef':{'name':'b'}": "bRef: cannot be used together with aRef",
		"'cRefs':[{'name':'text'}]":               "cRefs[0]: must be a number",
	} {
		if got := decodeReferring(t, spec); got != want {
			t.Errorf("%s: got %s, want %s", spec, got, want)
		}
	}
}
