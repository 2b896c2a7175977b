// Package sdkv2 runs a provider written with terraform-plugin-sdk/v2 in this process.
package sdkv2

import (
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planewright/planewright/pkg/plugin"
)

// Factory calls newProvider for each instance. It must return a new provider
// each time, since a provider holds the credentials it was configured with.
func Factory(newProvider func() *schema.Provider) plugin.Factory {
	return plugin.Protocol5(func() tfprotov5.ProviderServer {
		p := newProvider()
		return server{schema.NewGRPCProviderServer(p), p, &sync.Map{}}
	})
}
