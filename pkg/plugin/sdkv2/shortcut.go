package sdkv2

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/go-cty/cty/msgpack"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"

	"github.com/planewright/planewright/pkg/plugin/internal/shortcut"
)

// server is SDKv2's own, with the shortcut.
type server struct {
	*schema.GRPCProviderServer
	provider *schema.Provider
	types    *sync.Map // of cty.Type, by the resource's name
}

type prepared struct {
	typeName string
	// state lacks its RawState, which takes several times the memory of the packed one.
	state  *terraform.InstanceState
	packed []byte
}

func (s server) unpack(typeName string, packed []byte) (cty.Value, error) {
	ty, known := s.types.Load(typeName)
	if !known {
		ty, _ = s.types.LoadOrStore(typeName, s.provider.ResourcesMap[typeName].CoreConfigSchema().ImpliedType())
	}
	return msgpack.Unmarshal(packed, ty.(cty.Type)) //nolint:forcetypeassert // The map holds nothing else.
}

// Prepare makes the state that the server's ReadResource would hand to the resource.
func (s server) Prepare(request *tfprotov6.ReadResourceRequest) (shortcut.Prepared, error) {
	resource := s.provider.ResourcesMap[request.TypeName]
	if resource == nil {
		return nil, fmt.Errorf("there is no resource %s", request.TypeName)
	}
	value, err := s.unpack(request.TypeName, request.CurrentState.MsgPack)
	if err != nil {
		return nil, err
	}
	flat, err := resource.ShimInstanceStateFromValue(value)
	if err != nil {
		return nil, err
	}
	if flat.RawState, flat.Meta = cty.NilVal, nil; len(request.Private) > 0 {
		err = json.Unmarshal(request.Private, &flat.Meta)
	}
	ready := prepared{request.TypeName, flat, request.CurrentState.MsgPack}
	if err != nil || request.CurrentIdentity == nil {
		return ready, err
	}
	shape, err := resource.CoreIdentitySchema()
	if err != nil {
		return nil, err
	}
	identity, err := msgpack.Unmarshal(request.CurrentIdentity.IdentityData.MsgPack, shape.ImpliedType())
	if err != nil {
		return nil, err
	}
	flat.Identity = terraform.NewInstanceStateShimmedFromValue(identity, 0).Attributes
	return ready, nil
}

// Unchanged compares the flat forms of the state.
func (s server) Unchanged(ctx context.Context, p shortcut.Prepared) (same bool, said []*tfprotov6.Diagnostic) {
	before := p.(prepared) //nolint:forcetypeassert // Prepare made it.
	var err error
	if before.state.RawState, err = s.unpack(before.typeName, before.packed); err != nil {
		return false, nil
	}
	defer func() { before.state.RawState = cty.NilVal }()
	after, problems := s.provider.ResourcesMap[before.typeName].RefreshWithoutUpgrade(ctx, before.state, s.provider.Meta())
	for _, problem := range problems {
		d := &tfprotov6.Diagnostic{Severity: tfprotov6.DiagnosticSeverityError, Summary: problem.Summary, Detail: problem.Detail}
		if said = append(said, d); problem.Severity == diag.Warning {
			d.Severity = tfprotov6.DiagnosticSeverityWarning
		}
	}
	return after != nil && after.ID == before.state.ID && sameFlat(after.Attributes, before.state.Attributes) && sameFlat(after.Identity, before.state.Identity), said
}

func sameFlat(a, b map[string]string) bool { return within(a, b) && within(b, a) }

// within takes an empty collection, and an empty string at the top, for none. Below the top it may be the entry of a map.
func within(a, b map[string]string) bool {
	for key, value := range a {
		other, present := b[key]
		isCount := strings.HasSuffix(key, ".#") || strings.HasSuffix(key, ".%")
		empty := (isCount && value == "0") || (value == "" && !strings.Contains(key, "."))
		if (present && other != value) || (!present && !empty) {
			return false
		}
	}
	return true
}
