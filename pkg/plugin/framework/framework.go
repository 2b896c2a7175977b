// Package framework runs a provider written with terraform-plugin-framework in this process.
package framework

import (
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planewright/planewright/pkg/plugin"
)

// Factory calls newProvider for each instance. It must return a new provider
// each time, since a provider may hold the credentials it was configured with.
func Factory(newProvider func() provider.Provider) plugin.Factory {
	return plugin.Protocol6(func() tfprotov6.ProviderServer { return providerserver.NewProtocol6(newProvider())() })
}
