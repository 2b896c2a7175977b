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
	"github.com/planewright/planewright/pkg/internal/controller"
	"github.com/planewright/planewright/pkg/internal/conversion"
	"github.com/planewright/planewright/pkg/internal/host"
	"github.com/planewright/planewright/pkg/internal/pool"
	"github.com/planewright/planewright/pkg/internal/providerconfig"
	"github.com/planewright/planewright/pkg/kinds"
)

// credentialsReuse is the longest that a rotated Secret goes unnoticed by a reconcile.
const credentialsReuse = 10 * time.Second

func newRuntime(o Options, f flags) (rt *controller.Runtime, err error) {
	rt = &controller.Runtime{RootGroup: o.Table.RootGroup, Config: &config.Provider{}}
	if rt.Settings, err = kinds.DecodeSettings([]byte(o.Table.Settings)); err != nil {
		return nil, fmt.Errorf("decoding the table of kinds: %w", err)
	}
	if o.Config != nil {
		if rt.Config, err = o.Config(); err != nil {
			return nil, fmt.Errorf("reading the provider's configuration: %w", err)
		}
	}
	rt.Host, err = host.New(host.Provider{
		Name: o.Table.Name, RootGroup: o.Table.RootGroup, Lease: leaseName(o.Table), AddToScheme: o.allKinds(),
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
	if err := serveConversions(rt.Manager, o.Table, f, rt.Options.Logger); err != nil {
		return nil, err
	}
	rt.Pool = pool.New(o.Plugin, pool.Options{
		ConfigType: rt.Settings.Config.Type(), MaxInstances: f.MaxInstances, MaxConcurrentCalls: rt.Settings.MaxConcurrentCalls,
		// An instance outlives the wait between two polls.
		IdleTimeout: max(2*f.Poll, time.Minute), OnCall: observeCall,
	})
	rt.Configs = &providerconfig.Resolver{
		Finder: rt.ConfigFinder(), Provider: rt.Settings, Setup: rt.Config.Setup,
		Reuse: min(f.Poll/2, credentialsReuse), Superseded: rt.Pool.Retire,
	}
	if o.ProviderConfigs != nil {
		rt.Configs.HandWritten = providerconfig.HandWritten{Variant: o.ProviderConfigs.Variant, Arguments: o.ProviderConfigs.Arguments}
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
			for _, namespaced := range []bool{false, true} {
				kind := schema.GroupVersionKind{Group: kinds.APIGroup(o.Table.RootGroup, group.Name, namespaced), Version: entry.VersionIn(namespaced), Kind: entry.Kind}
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
