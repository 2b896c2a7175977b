package status_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp"
	"github.com/zclconf/go-cty/cty"
	corev1 "k8s.io/api/core/v1"

	st "github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/plugin"
	"github.com/planewright/planewright/pkg/schema"
)

const secret = "correct-horse"

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestAllThatIsSaidIsMasked(t *testing.T) {
	var r status.Report
	r.Hide(secret)
	const said, masked = "it is " + secret, "it is (sensitive)"
	r.Tell(status.Adopted, said)
	r.Warn(status.PossibleLeak, said)
	r.WarnOnce(status.HookFailed, said)
	r.Diagnostic(plugin.Diagnostic{Warning: true, Summary: said})
	equal(t, "the events", r.Events, []status.Event{
		{Reason: status.Adopted, Message: masked},
		{Reason: status.PossibleLeak, Message: masked, Warning: true},
		{Reason: status.HookFailed, Message: masked, Warning: true, Once: true},
		{Reason: status.ProviderWarning, Message: masked, Warning: true, Once: true},
	})
	r.Pending(status.PlanOnly, said)
	equal(t, "the condition", r.Conditions[0].Message, masked)
	r.Note(status.NeedsPerson("%w", plugin.Diagnostics{{Summary: said}}))
	for err := error(r.Problems[0]); err != nil; err = errors.Unwrap(err) {
		equal(t, "the problem, or what it wraps", err.Error(), masked)
	}
}

func TestALongTextIsMaskedBeforeItIsCut(t *testing.T) {
	r, start := status.Report{Secrets: []string{secret}}, strings.Repeat("-", status.MaxMessage-5)
	equal(t, "the end", strings.TrimPrefix(r.Text(start+secret), start), "(sens…")
}

func TestShortenCutsBetweenCharacters(t *testing.T) {
	for limit, want := range map[int]string{1: "a…", 2: "a…", 3: "aö…", 4: "aöb"} {
		equal(t, fmt.Sprint(limit), status.Shorten("aöb", limit), want)
	}
}

// withFields has the fields xrule[].xport and xpasswordSecretRef.
func withFields() *status.Report {
	password := st.Attribute("password", cty.String, func(f *schema.Field) { f.Sensitive = true })
	return &status.Report{Fields: st.Fields(schema.NewObject(password, st.Block("rule", schema.List, 0, st.Attribute("port", cty.Number))))}
}

func TestADiagnosticHasTheManifestsPath(t *testing.T) {
	for want, d := range map[string]plugin.Diagnostic{
		"spec.forProvider.xrule[1].xport: bad: too high": {Summary: "bad", Detail: "too high", Path: cty.GetAttrPath("rule").IndexInt(1).GetAttr("port")},
		"spec.forProvider.xpasswordSecretRef: short":     {Summary: "short", Path: cty.GetAttrPath("password")},
		"not a field": {Summary: "not a field", Path: cty.GetAttrPath("region")},
		"said twice":  {Summary: "said twice", Detail: "said twice"},
	} {
		equal(t, "the description", withFields().Describe(d), want)
	}
	equal(t, "without fields", (&status.Report{}).Describe(plugin.Diagnostic{Summary: "bad", Path: cty.GetAttrPath("rule")}), "bad")
}

func TestExplainKeepsTheTextAroundTheProvidersErrors(t *testing.T) {
	answer := plugin.Diagnostics{{Summary: "bad", Path: cty.GetAttrPath("rule")}, {Summary: "old", Warning: true}, {Summary: "worse"}}
	equal(t, "the text", withFields().Explain(fmt.Errorf("planning: %w. Try again", answer)).Error(), "planning: spec.forProvider.xrule: bad; worse. Try again")
	testbed.Must(t, withFields().Explain(nil))
}

func TestAddTakesOverAllOfAReportAndItsSecrets(t *testing.T) {
	var r, other status.Report
	r.Set(xpv2.Creating())
	other.Hide(secret)
	other.Set(xpv2.Available())
	other.Tell(status.Adopted, "adopted")
	other.Note(errors.New("failed"))
	r.Add(other)
	equal(t, "the conditions", r.Conditions, []xpv2.Condition{xpv2.Creating(), xpv2.Available()})
	equal(t, "the rest", []string{r.Events[0].Message, r.Problems[0].Error(), r.Text(secret)}, []string{"adopted", "failed", "(sensitive)"})
}

func TestTheConditionsAndWhatTakesThemBack(t *testing.T) {
	var r status.Report
	r.Pending(status.Applying, "Update:")
	r.NothingPending()
	r.Leaks("Lost", "Two may be left.")
	r.NoLeaks()
	equal(t, "the conditions", r.Conditions, []xpv2.Condition{
		{Type: "PendingChange", Status: corev1.ConditionTrue, Reason: "Applying", Message: "Update:"},
		{Type: "PendingChange", Status: corev1.ConditionFalse, Reason: "UpToDate"},
		{Type: "PossibleLeaks", Status: corev1.ConditionTrue, Reason: "Lost", Message: `Two may be left. Look for them, then set the annotation planewright.io/confirm-absent to "true".`},
		{Type: "PossibleLeaks", Status: corev1.ConditionFalse, Reason: "ConfirmedAbsent"},
	})
}
