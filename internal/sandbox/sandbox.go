// Package sandbox is a real Terraform provider for the fake cloud in package
// cloud. Half of it is written with SDKv2 and half with the plugin framework.
// Its arguments are endpoint, token and region; provider.yaml configures the
// Crossplane provider that is made from it.
//
//	SDKv2             ID        there to test
//	sandbox_bucket    its name  identity, sets, tags, ForceNew, defaults, timeouts, a warning
//	sandbox_network   assigned  lookup by data source and ownership tag
//	sandbox_gateway   assigned  adoption by lookup, a data source that fails when nothing matches
//	sandbox_server    assigned  no way to look for it; references
//	sandbox_ticket    assigned  no importer
//	sandbox_image     its name  the name as external name; import cannot read source
//	sandbox_flag      its name  a value with capitals never converges
//	sandbox_queue     region/name  an external name template; schema version 1 with an upgrader
//	sandbox_bucket_policy  its bucket  a setting of a parent, which a create overwrites
//	sandbox_log       its name  namesakes in other regions and accounts; a generated name
//
//	framework
//	sandbox_topic     its name  identity; the core arguments of a bucket
//	sandbox_volume    assigned  lookup by list call and name
//	sandbox_database  assigned  secrets, write-only, an output that is returned once
//	sandbox_nonce     constant  lives only in state
//	sandbox_pipeline  assigned  nested attributes and blocks; not on protocol 5
package sandbox

//go:generate go run ./cmd/write-schema ../../testdata/sandbox.json

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-mux/tf5muxserver"
	"github.com/hashicorp/terraform-plugin-mux/tf5to6server"
	"github.com/hashicorp/terraform-plugin-mux/tf6muxserver"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planewright/planewright/internal/sandbox/cloud"
)

// Address is the provider's source address. Nothing is published there.
const Address = "planewright.io/planewright/sandbox"

// SDKv2 is the half of the provider that is written with SDKv2.
func SDKv2() *schema.Provider { return sdkProvider(&session{}) }

// Framework is the half that is written with the plugin framework.
func Framework() provider.Provider { return &frameworkProvider{session: &session{}, nested: true} }

// Protocol5 serves both halves, but for sandbox_pipeline.
func Protocol5() tfprotov5.ProviderServer {
	s := &session{}
	return must(tf5muxserver.NewMuxServer(context.Background(),
		sdkProvider(s).GRPCProvider,
		providerserver.NewProtocol5(&frameworkProvider{session: s}),
	)).ProviderServer()
}

// Protocol6 serves both halves.
func Protocol6() tfprotov6.ProviderServer {
	s := &session{}
	upgraded := must(tf5to6server.UpgradeServer(context.Background(), sdkProvider(s).GRPCProvider))
	return must(tf6muxserver.NewMuxServer(context.Background(),
		func() tfprotov6.ProviderServer { return upgraded },
		providerserver.NewProtocol6(&frameworkProvider{session: s, nested: true}),
	)).ProviderServer()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// session is what the two halves of one provider share, so that configuring it
// logs in once.
type session struct {
	cloud.Client
	region string

	once sync.Once
	err  error
}

func (s *session) login(ctx context.Context, endpoint, token, region string) error {
	s.once.Do(func() {
		s.Client, s.region = cloud.Client{Endpoint: endpoint, Token: token}, cmp.Or(region, "north")
		if endpoint == "" {
			s.err = errors.New("the endpoint argument is not set")
			return
		}
		_, s.err = s.Do(ctx, cloud.Login, "", "", nil)
	})
	return s.err
}

func url(o cloud.Object) string { return "sandbox://" + o.Type + "/" + o.ID }
