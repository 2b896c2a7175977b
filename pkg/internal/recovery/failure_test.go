package recovery_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/recovery"
	"github.com/planewright/planewright/pkg/plugin"
)

func TestClassify(t *testing.T) {
	answer := func(text string) error { return plugin.Diagnostics{{Summary: "creating it", Detail: text}} }
	for _, c := range []struct {
		reason             string
		errs               []error
		interrupted        bool
		refused, nameTaken bool
	}{
		{reason: "an error of the provider is a refusal", errs: []error{answer("out of quota"), fmt.Errorf("create: %w", answer("invalid timeout"))}, refused: true},
		{reason: "any other says nothing, whatever its words", errs: []error{nil, errors.New("EOF"), errors.New("already exists")}},
		{reason: "nor does that of a provider that was asked to stop", errs: []error{answer("out of quota")}, interrupted: true},
		{reason: "nor a success without state", errs: []error{errors.Join(lifecycle.ErrNoState, answer("no object"))}},
		{reason: "nor a wait that was cut short", errs: []error{
			answer("context deadline exceeded"), answer("context canceled"), answer("timeout while waiting for state"), answer("Timed out"),
			answer("read: i/o timeout"), answer("Client.Timeout exceeded"), answer("operation was cancelled"), answer("request canceled"),
		}},
		{reason: "clouds have many words for a taken name", refused: true, nameTaken: true, errs: []error{
			answer("it already exists"), answer("EntityAlreadyExists"), answer("ALREADY_EXISTS"), answer("already in use"),
			answer("already taken"), answer("BucketAlreadyOwnedByYou"), answer("InvalidGroup.Duplicate"),
		}},
		{reason: "which a stop does not undo", errs: []error{answer("already exists")}, interrupted: true, nameTaken: true},
	} {
		for _, err := range c.errs {
			if refused, taken := recovery.Classify(err, c.interrupted); refused != c.refused || taken != c.nameTaken {
				t.Errorf("%s: %v gives refused %t and taken %t", c.reason, err, refused, taken)
			}
		}
	}
}

func TestSaysInvalid(t *testing.T) {
	for _, c := range []struct {
		diagnostic plugin.Diagnostic
		want       bool
	}{
		{plugin.Diagnostic{Summary: "creating IAM Role: MalformedPolicyDocument: Syntax errors in policy"}, true},
		{plugin.Diagnostic{Summary: "creating it", Detail: "api error ValidationException: 1 validation error detected"}, true},
		{plugin.Diagnostic{Summary: "api error InvalidParameterValue"}, true},
		{plugin.Diagnostic{Summary: `ConfigMap "a_b" is invalid: metadata.name`}, true},
		{plugin.Diagnostic{Summary: "not a number", Path: cty.GetAttrPath("size")}, true},
		{plugin.Diagnostic{Summary: "deprecated", Path: cty.GetAttrPath("size"), Warning: true}, false},
		{plugin.Diagnostic{Summary: "api error InvalidVpcID.NotFound"}, false},
		{plugin.Diagnostic{Summary: "internal error"}, false},
	} {
		if got := recovery.SaysInvalid(fmt.Errorf("create: %w", plugin.Diagnostics{c.diagnostic})); got != c.want {
			t.Errorf("%+v: got %t", c.diagnostic, got)
		}
	}
}
