package provider

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/pkg/internal/command/readonly"
	"github.com/planewright/planewright/pkg/internal/controller"
	"github.com/planewright/planewright/pkg/internal/conversion"
	"github.com/planewright/planewright/pkg/internal/host"
	"github.com/planewright/planewright/pkg/internal/pool"
	"github.com/planewright/planewright/pkg/internal/providerconfig"
	"github.com/planewright/planewright/pkg/kinds"
)

// credentialsReuse is the longest that a rotated Secret goes unnoticed by a reconcile.
const credentialsReuse = 10 * time.Second

// parts puts together what the controller and the subcommands share. binary is the value of --plugin.
func (o Options) parts(binary string) (p readonly.Parts, err error) {
	p = readonly.Parts{Table: o.Table, Config: &config.Provider{}}
	if err := o.Table.CheckFormat(); err != nil {
		return p, err
	}
	if p.Plugin, err = factory(binary, o.Plugin); err != nil {
		return p, err
	}
	if p.Settings, err = kinds.DecodeSettings([]byte(o.Table.Settings)); err != nil {
		return p, fmt.Errorf("decoding the table of kinds: %w", err)
	}
	if o.Config != nil {
		if p.Config, err = o.Config(); err != nil {
			return p, fmt.Errorf("reading the provider's configuration: %w", err)
		}
	}
	if o.ProviderConfigs != nil {
		p.HandWritten = providerconfig.HandWritten{Variant: o.ProviderConfigs.Variant, Arguments: o.ProviderConfigs.Arguments}
	}
	p.Scheme, err = host.NewScheme(o.allKinds())
	return p, err
}

func newRuntime(p readonly.Parts, f flags) (rt *controller.Runtime, err error) {
	rt = &controller.Runtime{RootGroup: p.Table.RootGroup, Settings: p.Settings, Config: p.Config}
	rt.Host, err = host.New(host.Provider{
		Name: p.Table.Name, RootGroup: p.Table.RootGroup, Lease: leaseName(p.Table), Scheme: p.Scheme,
		Webhook:   webhook.Options{Host: f.WebhookHost, Port: f.WebhookPort, CertDir: f.CertsDir},
		Metrics:   []prometheus.Collector{calls, latencies},
		Interrupt: func(ctx context.Context) { rt.Pool.Stop(ctx) },
	}, f.Flags)
	if err != nil {
		return nil, err
	}
	if len(rt.ConfigKinds.Present()) == 0 {
		return nil, errors.New("there are no ProviderConfig kinds: with handWrittenProviderConfigs, pass them in Options.ProviderConfigs")
	}
	if err := serveConversions(rt.Manager, p.Table, f, rt.Options.Logger); err != nil {
		return nil, err
	}
	rt.Pool = pool.New(p.Plugin, pool.Options{
		ConfigType: rt.Settings.Config.Type(), MaxInstances: f.MaxInstances, MaxConcurrentCalls: rt.Settings.MaxConcurrentCalls,
		// An instance outlives the wait between two polls.
		IdleTimeout: max(2*f.Poll, time.Minute), OnCall: observeCall,
	})
	rt.Timetable.Instances = f.MaxInstances
	rt.Configs = &providerconfig.Resolver{
		Finder: rt.ConfigFinder(), Provider: rt.Settings, HandWritten: p.HandWritten, Setup: rt.Config.Setup,
		Reuse: min(f.Poll/2, credentialsReuse), Superseded: rt.Pool.Retire,
	}
	discoverer, err := discovery.NewDiscoveryClientForConfigAndClient(rt.Manager.GetConfig(), rt.Manager.GetHTTPClient())
	if err != nil {
		return nil, fmt.Errorf("connecting to the cluster: %w", err)
	}
	rt.Targets.Discovery = discoverer.RESTClient()
	if rt.Targets.Client = rt.Manager.GetClient(); f.Shard != "" {
		rt.Targets.OtherShards = rt.Manager.GetAPIReader()
	}
	return rt, nil
}

func (o Options) allKinds() []func(*runtime.Scheme) error {
	adders := slices.Clone(o.Table.AddToScheme)
	if o.ProviderConfigs != nil {
		adders = append(adders, o.ProviderConfigs.AddToScheme...)
	}
	for _, c := range o.Controllers {
		if c.AddToScheme != nil {
			adders = append(adders, c.AddToScheme)
		}
	}
	for _, group := range o.Table.Groups {
		adders = append(adders, group.AddToScheme...)
	}
	return adders
}

// leaseName must never change, as host.LeaseOf.
func leaseName(table kinds.Table) string {
	if table.Member && len(table.Groups) > 0 {
		return "planewright-member-leader." + kinds.APIGroup(table.RootGroup, table.Groups[0].Name, false)
	}
	return host.LeaseOf(table.RootGroup)
}

// serveConversions runs in every pod, leader or not, and starts before the cache, which may need it.
func serveConversions(mgr ctrl.Manager, table kinds.Table, f flags, log logging.Logger) error {
	conversions := conversion.NewWebhook(table)
	if len(conversions) == 0 {
		return nil
	}
	if f.CertsDir == "" {
		log.Info("Serving no conversion webhook, since --certs-dir is not set. Objects in earlier API versions cannot be used.")
		return nil
	}
	server := mgr.GetWebhookServer()
	server.Register(kinds.ConversionPath, conversions)
	if err := mgr.AddReadyzCheck("webhook", server.StartedChecker()); err != nil {
		return fmt.Errorf("adding the webhook's probe: %w", err)
	}
	return nil
}

func controllers(rt *controller.Runtime, o Options) (all []host.Controller) {
	// One member runs, for a whole family, the controllers that belong to no group.
	if !o.Table.Member || len(o.Table.Groups) == 0 {
		for _, c := range o.Controllers {
			all = append(all, host.Controller{Setup: func() error { return c.Setup(rt.Manager, rt.Options) }, Needs: c.Kinds})
		}
		all = append(all, rt.ConfigControllers()...)
	}
	for _, group := range o.Table.Groups {
		for _, entry := range group.Kinds {
			definition := sync.OnceValues(func() (*kinds.Definition, error) { return group.Definition(entry) })
			for _, namespaced := range o.Table.Scopes() {
				kind := o.Table.KindOf(group, entry, namespaced)
				all = append(all, host.Controller{Needs: []schema.GroupVersionKind{kind}, Setup: func() error {
					def, err := definition()
					if err != nil {
						return err
					}
					return rt.Setup(kind, def)
				}})
			}
		}
	}
	return all
}
