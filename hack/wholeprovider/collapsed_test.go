//go:build full

package wholeprovider

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

// webACL has a statement at a depth where the CRD is free-form. Its last field's name is left open.
const webACL = `
kind: WebACL
metadata: {name: acl}
spec:
  forProvider:
    name: $NS
    scope: REGIONAL
    defaultAction: {allow: {}}
    visibilityConfig: &quiet {cloudwatchMetricsEnabled: false, metricName: none, sampledRequestsEnabled: false}
    rule:
      - name: abroad
        priority: 1
        action: {block: {}}
        visibilityConfig: *quiet
        statement: {notStatement: {statement: [{notStatement: {statement: [{notStatement: {statement: [{geoMatchStatement: {%s: [NL]}}]}}]}}]}}`

func TestTheRuntimeChecksWhatTheCRDCannot(t *testing.T) {
	moto := harness.Moto(t)
	s := harness.NewReal(t, "aws", harness.Options{Env: testbed.AWSEnv(moto.URL)}, "--include", "^aws_wafv2_web_acl$")
	if !strings.Contains(s.Provider.Report, "Subtrees collapsed") {
		t.Fatalf("nothing was collapsed:\n%s", s.Provider.Report)
	}
	s.Configure(testbed.AWSArguments(moto.URL))
	acl := s.Apply(fmt.Sprintf(webACL, "countries"))
	acl.WaitCondition("Synced", "False", "geoMatchStatement", "countries")

	s.Apply(fmt.Sprintf(webACL, "countryCodes"))
	acl.WaitReady()
	if shown := acl.JSON("status.atProvider.rule"); !strings.Contains(shown, `"countryCodes":["NL"]`) {
		t.Errorf("the rules in status are %s", shown)
	}
	harness.Objects{acl}.DeleteAndWait()
}
