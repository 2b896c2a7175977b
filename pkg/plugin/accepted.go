package plugin

import (
	"context"
	"crypto/sha256"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// accepted has the configurations that the instances of one Factory have found valid, with their warnings.
// SDKv2 checks its whole schema along with each, which is most of the time that a large provider takes to start.
type accepted struct {
	mu       sync.Mutex
	byDigest map[[sha256.Size]byte][]Diagnostic
}

// maxAccepted is when to start afresh, since each new token makes another configuration.
const maxAccepted = 4096

func (a *accepted) get(digest [sha256.Size]byte) (warnings []Diagnostic, known bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	warnings, known = a.byDigest[digest]
	return slices.Clone(warnings), known
}

func (a *accepted) add(digest [sha256.Size]byte, warnings []Diagnostic) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.byDigest == nil || len(a.byDigest) >= maxAccepted {
		a.byDigest = map[[sha256.Size]byte][]Diagnostic{}
	}
	a.byDigest[digest] = slices.Clone(warnings)
}

// validateConfig asks the provider only about a configuration that no instance has accepted.
func (c *client) validateConfig(ctx context.Context, config *tfprotov6.DynamicValue) (warnings []Diagnostic, _ error) {
	digest := sha256.Sum256(config.MsgPack)
	if warnings, known := c.accepted.get(digest); known {
		return warnings, nil
	}
	response, err := send(ctx, c, c.server.ValidateProviderConfig, &tfprotov6.ValidateProviderConfigRequest{Config: config})
	if err == nil {
		err = report(func(d Diagnostic) { warnings = append(warnings, d) }, response.Diagnostics)
	}
	if err == nil {
		c.accepted.add(digest, warnings)
	}
	return warnings, err
}
