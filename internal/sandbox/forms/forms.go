// Package forms runs a test against the sandbox provider in each form that
// package plugin knows.
package forms

import (
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/internal/sandbox"
	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/plugin"
	"github.com/planewright/planewright/pkg/plugin/framework"
	"github.com/planewright/planewright/pkg/plugin/sdkv2"
	"github.com/planewright/planewright/pkg/schema"
)

// Form is one way to run the sandbox provider.
type Form struct {
	Name string
	// Protocol is that of a child process, and zero for a provider in this process.
	Protocol int
	factory  plugin.Factory
}

// All lists the forms.
var All = []Form{
	{Name: "SDKv2 in process", factory: sdkv2.Factory(sandbox.SDKv2)},
	{Name: "framework in process", factory: framework.Factory(sandbox.Framework)},
	{Name: "protocol 5 in process", factory: plugin.Protocol5(sandbox.Protocol5)},
	{Name: "protocol 6 in process", factory: plugin.Protocol6(sandbox.Protocol6)},
	{Name: "protocol 5 binary", Protocol: 5},
	{Name: "protocol 6 binary", Protocol: 6},
}

// Factory builds the form's binary, if it has one.
func (f Form) Factory(t testing.TB) plugin.Factory {
	t.Helper()
	if f.Protocol == 0 {
		return f.factory
	}
	return plugin.Binary(testbed.SandboxPlugin(t, f.Protocol))
}

// Instance is a provider that is logged in to a cloud of its own.
type Instance struct {
	plugin.Provider
	Form    Form
	Types   *schema.Provider
	Account cloud.Account
	// Type is the resource type that Each picked.
	Type string
}

// Start starts an instance, which ends with the test.
func (f Form) Start(t testing.TB) Instance {
	t.Helper()
	c := cloud.Start()
	t.Cleanup(c.Close)
	// From another instance: a generated provider never asks its own, and asking sets some providers up.
	types, err := plugin.ReadSchema(t.Context(), f.Factory(t))
	testbed.Must(t, err)
	p, err := f.Factory(t)(t.Context())
	testbed.Must(t, err)
	t.Cleanup(p.Close)
	_, err = p.Configure(t.Context(), types.Config.Type(), Login(c, "tester"))
	testbed.Must(t, err)
	return Instance{Provider: p, Form: f, Types: types, Account: c.Account("tester")}
}

// Login returns the provider's arguments.
func Login(c *cloud.Cloud, token string) cty.Value {
	return cty.ObjectVal(map[string]cty.Value{
		"endpoint": cty.StringVal(c.URL), "token": cty.StringVal(token), "region": cty.NullVal(cty.String),
	})
}

// Each runs a test on a fresh instance for each of the resource types, in each form that serves it.
func Each(t *testing.T, test func(*testing.T, Instance), resourceTypes ...string) {
	t.Helper()
	unserved := slices.Clone(resourceTypes)
	for _, form := range All {
		types, err := plugin.ReadSchema(t.Context(), form.Factory(t))
		testbed.Must(t, err)
		for _, name := range resourceTypes {
			if types.Resources[name] == nil {
				continue
			}
			unserved = slices.DeleteFunc(unserved, func(other string) bool { return other == name })
			t.Run(form.Name+"/"+name, func(t *testing.T) {
				t.Parallel()
				instance := form.Start(t)
				instance.Type = name
				test(t, instance)
			})
		}
	}
	if len(unserved) > 0 {
		t.Fatalf("no form serves %v", unserved)
	}
}
