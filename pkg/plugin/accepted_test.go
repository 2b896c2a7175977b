package plugin_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/internal/sandbox"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/plugin"
)

// picky warns of each configuration, and refuses the second that it is asked about.
type picky struct {
	tfprotov6.ProviderServer
	validations *int
}

func (p picky) ValidateProviderConfig(context.Context, *tfprotov6.ValidateProviderConfigRequest) (*tfprotov6.ValidateProviderConfigResponse, error) {
	said := &tfprotov6.Diagnostic{Severity: tfprotov6.DiagnosticSeverityWarning, Summary: "dated"}
	if *p.validations++; *p.validations == 2 {
		said.Severity = tfprotov6.DiagnosticSeverityError
	}
	return &tfprotov6.ValidateProviderConfigResponse{Diagnostics: []*tfprotov6.Diagnostic{said}}, nil
}

func (picky) ConfigureProvider(context.Context, *tfprotov6.ConfigureProviderRequest) (*tfprotov6.ConfigureProviderResponse, error) {
	return &tfprotov6.ConfigureProviderResponse{}, nil
}

func TestAConfigurationIsValidatedUntilOneInstanceAcceptsIt(t *testing.T) {
	validations := 0
	factory := plugin.Protocol6(func() tfprotov6.ProviderServer { return picky{sandbox.Protocol6(), &validations} })
	for _, step := range []struct{ token, want string }{{"a", "1 1 false"}, {"a", "1 1 false"}, {"b", "2 0 true"}, {"b", "3 1 false"}, {"a", "3 1 false"}} {
		p, err := factory(t.Context())
		testbed.Must(t, err)
		config := cty.ObjectVal(map[string]cty.Value{"token": cty.StringVal(step.token)})
		warnings, err := p.Configure(t.Context(), config.Type(), config)
		if got := fmt.Sprint(validations, len(warnings), err != nil); got != step.want {
			t.Errorf("%s: the validations, the warnings and the failure are %s, want %s", step.token, got, step.want)
		}
		p.Close()
	}
}
