package plugin

import (
	"context"
	"crypto/sha256"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"k8s.io/utils/lru"
)

// accepted has the configurations that the instances of one Factory have found valid, with their warnings.
// SDKv2 checks its whole schema along with each, which is most of the time that a large provider takes to start.
type accepted struct{ byDigest *lru.Cache }

func newAccepted() accepted { return accepted{lru.New(4096)} }

// validateConfig asks the provider only about a configuration that no instance has accepted.
func (c *client) validateConfig(ctx context.Context, config *tfprotov6.DynamicValue) (warnings []Diagnostic, _ error) {
	digest := sha256.Sum256(config.MsgPack)
	if known, isKnown := c.accepted.byDigest.Get(digest); isKnown {
		return slices.Clone(known.([]Diagnostic)), nil //nolint:forcetypeassert // It holds nothing else.
	}
	response, err := send(ctx, c, c.server.ValidateProviderConfig, &tfprotov6.ValidateProviderConfigRequest{Config: config})
	if err == nil {
		err = report(func(d Diagnostic) { warnings = append(warnings, d) }, response.Diagnostics)
	}
	if err == nil {
		c.accepted.byDigest.Add(digest, slices.Clone(warnings))
	}
	return warnings, err
}
