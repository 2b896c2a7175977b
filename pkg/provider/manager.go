package provider

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/customresourcesgate"
	authorizationv1 "k8s.io/api/authorization/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/planewright/planewright/pkg/internal/conversion"
	"github.com/planewright/planewright/pkg/internal/state"
	"github.com/planewright/planewright/pkg/kinds"
)

// A long lease rides out an API server that is slow or away.
const (
	leaseDuration = 60 * time.Second
	renewDeadline = 50 * time.Second
)

func newScheme(o Options) (*runtime.Scheme, error) {
	adders := slices.Concat(o.Table.AddToScheme, []func(*runtime.Scheme) error{
		corev1.AddToScheme, coordinationv1.AddToScheme, authorizationv1.AddToScheme, apiextensionsv1.AddToScheme,
	})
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
	scheme, builder := runtime.NewScheme(), runtime.NewSchemeBuilder(adders...)
	if err := builder.AddToScheme(scheme); err != nil {
		return nil, fmt.Errorf("registering the kinds: %w", err)
	}
	return scheme, nil
}

func cacheOptions(f flags) cache.Options {
	return cache.Options{
		SyncPeriod:       &f.Sync,
		NewInformer:      f.Shard.newInformer,
		DefaultTransform: cache.TransformStripManagedFields(),
		ByObject: map[client.Object]cache.ByObject{
			&apiextensionsv1.CustomResourceDefinition{}: {Transform: customresourcesgate.TransformStripCRDSchema},
			// Only the metadata of records is ever asked of this cache.
			&corev1.Secret{}: {
				Namespaces: map[string]cache.Config{f.RecordNamespace: {}},
				Label:      labels.SelectorFromSet(labels.Set{state.Label: "true"}),
			},
		},
	}
}

// leaseName must never change: two versions of a provider meet in every upgrade.
func leaseName(table kinds.Table) string {
	if table.Member && len(table.Groups) > 0 {
		return "planewright-member-leader." + kinds.APIGroup(table.RootGroup, table.Groups[0].Name, false)
	}
	return "planewright-leader." + table.RootGroup
}

func newManager(o Options, f flags) (ctrl.Manager, error) {
	scheme, err := newScheme(o)
	if err != nil {
		return nil, err
	}
	cluster, err := ctrl.GetConfig()
	if err != nil {
		return nil, fmt.Errorf("finding the cluster: %w", err)
	}
	mgr, err := ctrl.NewManager(cluster, ctrl.Options{
		Scheme: scheme,
		Cache:  cacheOptions(f),
		Client: client.Options{Cache: &client.CacheOptions{DisableFor: []client.Object{&corev1.Secret{}, &coordinationv1.Lease{}}}},

		LeaderElection:                f.LeaderElection,
		LeaderElectionID:              leaseName(o.Table) + f.Shard.leaseSuffix(),
		LeaderElectionNamespace:       f.RecordNamespace,
		LeaderElectionReleaseOnCancel: true,
		LeaseDuration:                 new(leaseDuration),
		RenewDeadline:                 new(renewDeadline),
		GracefulShutdownTimeout:       new(f.ShutdownTimeout + time.Second),

		Metrics:                metricsserver.Options{BindAddress: f.MetricsBindAddress},
		HealthProbeBindAddress: f.HealthProbeBindAddress,
		PprofBindAddress:       f.PprofBindAddress,
		WebhookServer:          webhook.NewServer(webhook.Options{Host: f.WebhookHost, Port: f.WebhookPort, CertDir: f.CertsDir}),
	})
	if err != nil {
		return nil, fmt.Errorf("connecting to the cluster: %w", err)
	}
	// A pod that waits for the lease is ready, or a rollout would never end the old one.
	if err := errors.Join(mgr.AddHealthzCheck("ping", healthz.Ping), mgr.AddReadyzCheck("ping", healthz.Ping)); err != nil {
		return nil, fmt.Errorf("adding the health probes: %w", err)
	}
	return mgr, nil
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
