package e2e

import (
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/testbed/harness"
)

// The credentials have the region, and skip_metadata_api_check: "true".
func TestAReplacementShowsItsCauseFirstAndMasksNothingPublic(t *testing.T) {
	t.Parallel()
	a := newAWS(t, harness.Options{})
	vpc := a.Apply(`{kind: VPC, metadata: {name: main}, spec: {forProvider: {cidrBlock: 10.1.0.0/16, tags: {test: $NS}}}}`)
	vpc.WaitReady()
	vpc.Patch(`{spec: {forProvider: {cidrBlock: 10.2.0.0/16, enableDnsHostnames: true, tags: {place: us-east-1}}}}`)
	vpc.WaitCondition("Synced", "False", `planewright.io/allow-replace: "true"`)
	plan := vpc.WaitCondition("PendingChange", "True", "ReplacementRefused", "enableDnsHostnames: false -> true", `tags[place]: null -> "us-east-1"`).Message
	lines := strings.Split(plan, "\n")
	requireEqual(t, "the first change", lines[1], `spec.forProvider.cidrBlock: "10.1.0.0/16" -> "10.2.0.0/16" (forces replacement)`)
	if !strings.HasPrefix(lines[len(lines)-1], "Known after apply: ") || strings.Contains(plan, "(known after apply)") || strings.Contains(plan, "(sensitive)") {
		t.Errorf("the plan is:\n%s", plan)
	}
	t.Log(plan)
	harness.Objects{vpc}.DeleteAndWait()
}

func TestSeveralValidationErrorsAreOneMessageOneEventAndOneLineOfTheLog(t *testing.T) {
	t.Parallel()
	a := newAWS(t, harness.Options{})
	role := a.Apply(`{kind: Role, metadata: {name: invalid}, spec: {forProvider: {
		name: "not a name", assumeRolePolicy: "not JSON", maxSessionDuration: 1, permissionsBoundary: "not an ARN"}}}`)
	first := role.WaitCondition("Synced", "False", "forProvider.name:", "forProvider.assumeRolePolicy:", "forProvider.maxSessionDuration:", "forProvider.permissionsBoundary:")
	role.Reconcile(5)
	requireEqual(t, "the message", role.Condition("Synced").Message, first.Message)
	var warnings []string
	for _, event := range role.Events() {
		if head, _, _ := strings.Cut(event, ":"); strings.Contains(event, "invalid arguments") {
			warnings = append(warnings, head)
		}
	}
	requireSame(t, "the events", warnings, "Warning CannotCreateExternalResource (x1)")
	line := `"level":"INFO","msg":"A resource is not synced","kind":"` + role.GVK.GroupKind().String() + `","resource":"` + a.Namespace + `/invalid","error":"invalid arguments`
	requireEqual(t, "the lines of the log", strings.Count(a.Provider.Log(), line), 1)
	harness.Objects{role}.DeleteAndWait()
}
