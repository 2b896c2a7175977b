// Package patterns adds to the sandbox's upjet configuration what published providers do beyond
// upjet's defaults. Its source is also the config/patterns of a repo that is migrated.
package patterns

import (
	"context"
	"errors"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reference"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/config/conversion"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	sdk "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planewright/planewright/hack/linked/sandbox"
)

// RootGroup is that of the cluster scope.
const RootGroup = "patterns.example.org"

const (
	self         = "example.org/provider/config/patterns"
	urlExtractor = self + ".URL()"
)

// Add changes the configuration of one scope.
func Add(p *config.Provider, namespaced bool) *config.Provider {
	if p.RootGroup = RootGroup; namespaced {
		p.RootGroup = strings.Replace(RootGroup, ".", ".m.", 1)
	}
	server := p.Resources["sandbox_server"]
	server.ExternalName.GetIDFn = findServer
	fields := server.TerraformResource.Schema
	// Each sibling lets an argument refer to another kind. Nothing reads the colour.
	fields["queue_network_id"], fields["bucket_volume_ids"] = new(*fields["network_id"]), new(*fields["volume_ids"])
	fields["colour"] = &sdk.Schema{Type: sdk.TypeString, Optional: true}
	server.References = config.References{
		"network_id":        {TerraformName: "sandbox_network"},
		"queue_network_id":  {TerraformName: "sandbox_queue", Extractor: self + ".LastPartOfID()"},
		"volume_ids":        {TerraformName: "sandbox_network"},
		"bucket_volume_ids": {TerraformName: "sandbox_bucket", Extractor: urlExtractor},
	}
	server.LateInitializer.IgnoredFields = []string{"network_id", "volume_ids"}
	server.TerraformConfigurationInjector = joinSiblings

	// Here the argument itself is only in the status, and a sibling is the one way to set it.
	bucket := p.Resources["sandbox_bucket"]
	fields = bucket.TerraformResource.Schema
	fields["main_network_id"] = new(*fields["network_id"])
	fields["network_id"].Optional, fields["network_id"].Computed = false, true
	bucket.References = config.References{"main_network_id": bucket.References["network_id"]}
	bucket.TerraformConfigurationInjector = func(manifest, arguments map[string]any) error {
		if id := manifest["mainNetworkId"]; id != nil {
			arguments["network_id"] = id
		}
		delete(arguments, "main_network_id")
		return nil
	}

	queue := p.Resources["sandbox_queue"]
	queue.PreviousVersions = []string{"v1alpha1"}
	queue.SetCRDStorageVersion("v1alpha1")
	for _, view := range conversion.DefaultPathPrefixes() {
		queue.Conversions = append(queue.Conversions,
			conversion.NewFieldRenameConversion("v1alpha1", view+".delay", "v1beta1", view+".delaySeconds"),
			conversion.NewFieldRenameConversion("v1beta1", view+".delaySeconds", "v1alpha1", view+".delay"))
	}
	return p
}

func joinSiblings(manifest, arguments map[string]any) error {
	if id := manifest["queueNetworkId"]; id != nil && manifest["networkId"] != nil {
		return errors.New("give only one of networkId and queueNetworkId")
	} else if id != nil {
		arguments["network_id"] = id
	}
	own, _ := manifest["volumeIds"].([]any)
	if more, _ := manifest["bucketVolumeIds"].([]any); len(own)+len(more) > 0 {
		arguments["volume_ids"] = append(own, more...)
	}
	delete(arguments, "queue_network_id")
	delete(arguments, "bucket_volume_ids")
	delete(arguments, "colour")
	return nil
}

// findServer asks the cloud for the external name, and else for a server of the same name and network.
func findServer(ctx context.Context, externalName string, arguments, setup map[string]any) (string, error) {
	login := setup["configuration"].(terraform.ProviderConfiguration)
	cloud := sandbox.Client{Endpoint: login["endpoint"].(string), Token: login["token"].(string)}
	if externalName != "" {
		if reply, err := cloud.Do(ctx, sandbox.Read, "sandbox_server", externalName, nil); err != nil || !reply.NotFound {
			return externalName, err
		}
	}
	reply, err := cloud.Do(ctx, sandbox.List, "sandbox_server", "", nil)
	network, _ := arguments["network_id"].(string)
	for _, server := range reply.Objects {
		if server.Fields.String("name") == arguments["name"].(string) && server.Fields.String("network_id") == network {
			return server.ID, nil
		}
	}
	return "", err
}

// URL is an extractor that only reads a field.
func URL() reference.ExtractValueFn {
	return func(target resource.Managed) string {
		object, err := fieldpath.PaveObject(target)
		if err != nil {
			return ""
		}
		url, _ := object.GetString("status.atProvider.url")
		return url
	}
}

// LastPartOfID is one that does more.
func LastPartOfID() reference.ExtractValueFn {
	return func(target resource.Managed) string {
		object, err := fieldpath.PaveObject(target)
		if err != nil {
			return ""
		}
		id, _ := object.GetString("status.atProvider.id")
		return id[strings.LastIndex(id, "/")+1:]
	}
}
