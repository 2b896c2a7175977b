package harness

import (
	"cmp"
	"slices"
	"testing"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
)

// Form is a way to attach the sandbox provider.
type Form string

// The forms. SDKv2 and Framework each have their own half of the kinds, and
// Binary5 lacks Pipeline.
const (
	// Linked, the default, is both halves in process behind protocol 6.
	Linked    Form = "linked"
	SDKv2     Form = "sdkv2"
	Framework Form = "framework"
	Binary5   Form = "binary5"
	Binary6   Form = "binary6"
)

// linkSandbox takes the form from the environment, so that one build serves all.
const linkSandbox = `// Package upstream links the sandbox provider.
package upstream

import (
	"os"

	"github.com/planewright/planewright/hack/linked/sandbox"
	"github.com/planewright/planewright/pkg/plugin"
	"github.com/planewright/planewright/pkg/plugin/framework"
	"github.com/planewright/planewright/pkg/plugin/sdkv2"
)

// Factory returns the Terraform provider.
func Factory() plugin.Factory {
	switch os.Getenv("SANDBOX_FORM") {
	case "sdkv2":
		return sdkv2.Factory(sandbox.SDKv2)
	case "framework":
		return framework.Factory(sandbox.Framework)
	default:
		return plugin.Protocol6(sandbox.Protocol6)
	}
}
`

// SandboxRecipe makes the sandbox's Crossplane provider.
func SandboxRecipe() Recipe {
	return Recipe{
		Name:  "sandbox",
		Flags: []string{"--schema", testbed.SandboxSchema(), "--config", testbed.SandboxConfig()},
		Files: map[string]string{"internal/upstream/upstream.go": linkSandbox},
	}
}

// PrebuiltSandboxRecipe makes the same provider with nothing linked in.
func PrebuiltSandboxRecipe() Recipe {
	return Recipe{Name: "sandbox-prebuilt", Flags: SandboxRecipe().Flags, Prebuilt: true}
}

// Sandbox is a scope whose ProviderConfigs log in to an account of its own.
type Sandbox struct {
	*Scope
	// Cloud is that account. Its name is the namespace, and Token is its token.
	Cloud cloud.Account
	Token string
	// Server is the test's own cloud, for its URL and for further accounts.
	Server *cloud.Cloud
}

// NewSandbox gives a test the sandbox provider, a namespace and a cloud. With
// Options.Cluster, call Configure(s.Arguments()) once the CRDs are installed.
func NewSandbox(t testing.TB, o Options) *Sandbox {
	t.Helper()
	if IsPrebuilt(false) {
		if o.Form = cmp.Or(o.Form, Binary6); o.Form != Binary5 && o.Form != Binary6 {
			t.Skip("the prebuilt runtime links no Terraform provider in")
		}
		return NewSandboxFrom(t, PrebuiltSandboxRecipe(), o)
	}
	return NewSandboxFrom(t, SandboxRecipe(), o)
}

// NewSandboxFrom is NewSandbox for a variation on SandboxRecipe.
func NewSandboxFrom(t testing.TB, r Recipe, o Options) *Sandbox {
	t.Helper()
	o.Env = append(slices.Clip(o.Env), "SANDBOX_FORM="+string(cmp.Or(o.Form, Linked)))
	if protocol, ok := map[Form]int{Binary5: 5, Binary6: 6}[o.Form]; ok {
		o.Flags = append(slices.Clip(o.Flags), "--plugin="+testbed.SandboxPlugin(t, protocol))
	}
	s := &Sandbox{Server: cloud.Start()}
	t.Cleanup(s.Server.Close)
	s.Scope = Run(t, r, o).NewScope(t)
	s.Cloud, s.Token = s.Server.Account(s.Namespace), s.Namespace+":"+uniqueName("token")
	if o.Cluster == nil && !o.Unconfigured {
		s.Configure(s.Arguments())
	}
	return s
}

// Arguments is the provider's configuration: the cloud's endpoint, Token and the region north.
func (s *Sandbox) Arguments() map[string]any {
	return map[string]any{"endpoint": s.Server.URL, "token": s.Token, "region": "north"}
}

// NewReal gives a test a provider that is generated from a real binary and runs
// it, and a namespace. The generator's flags must be the same for every test of
// that binary. Call Configure next.
func NewReal(t testing.TB, name string, o Options, generatorFlags ...string) *Scope {
	t.Helper()
	binary := testbed.Plugin(t, name)
	o.Flags = append(slices.Clip(o.Flags), "--plugin="+binary)
	return Run(t, Recipe{Name: name, Prebuilt: IsPrebuilt(true), Flags: append([]string{"--plugin", binary}, generatorFlags...)}, o).NewScope(t)
}
