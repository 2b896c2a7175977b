package host

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/customresourcesgate"
	authorizationv1 "k8s.io/api/authorization/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/manifest"
	"github.com/planewright/planewright/pkg/internal/store"
)

// A long lease rides out an API server that is slow or away.
const (
	leaseDuration = 60 * time.Second
	renewDeadline = 50 * time.Second
)

// NewScheme has the kinds of Kubernetes that a provider uses, and those that the adders register.
func NewScheme(adders []func(*runtime.Scheme) error) (*runtime.Scheme, error) {
	builder := runtime.NewSchemeBuilder(corev1.AddToScheme, coordinationv1.AddToScheme, authorizationv1.AddToScheme, apiextensionsv1.AddToScheme)
	builder.Register(adders...)
	scheme := runtime.NewScheme()
	if err := builder.AddToScheme(scheme); err != nil {
		return nil, fmt.Errorf("registering the kinds: %w", err)
	}
	return scheme, nil
}

func cacheOptions(f Flags) cache.Options {
	return cache.Options{
		SyncPeriod:       &f.Sync,
		NewInformer:      f.Shard.newInformer,
		DefaultTransform: manifest.StripOwners,
		ByObject: map[client.Object]cache.ByObject{
			&apiextensionsv1.CustomResourceDefinition{}: {Transform: customresourcesgate.TransformStripCRDSchema},
			// Only the metadata of records is ever asked of this cache.
			&corev1.Secret{}: {
				Namespaces: map[string]cache.Config{f.RecordNamespace: {}},
				Label:      store.Selector(),
			},
		},
	}
}

// LeaseOf names the leader's lease. It must never change: two versions of a provider meet in every upgrade.
func LeaseOf(rootGroup string) string { return "planewright-leader." + rootGroup }

func newManager(p Provider, f Flags) (ctrl.Manager, error) {
	cluster, err := ctrl.GetConfig()
	if err != nil {
		return nil, fmt.Errorf("finding the cluster: %w", err)
	}
	mgr, err := ctrl.NewManager(cluster, ctrl.Options{
		Scheme: p.Scheme,
		MapperProvider: func(c *rest.Config, httpClient *http.Client) (meta.RESTMapper, error) {
			discovered, err := apiutil.NewDynamicRESTMapper(c, httpClient)
			return knownSecrets{discovered}, err
		},
		Cache:  cacheOptions(f),
		Client: client.Options{FieldOwner: manifest.Manager, Cache: &client.CacheOptions{DisableFor: []client.Object{&corev1.Secret{}, &corev1.ConfigMap{}, &coordinationv1.Lease{}}}},

		LeaderElection:                f.LeaderElection,
		LeaderElectionID:              p.Lease + f.Shard.leaseSuffix(),
		LeaderElectionNamespace:       f.RecordNamespace,
		LeaderElectionReleaseOnCancel: true,
		LeaseDuration:                 new(leaseDuration),
		RenewDeadline:                 new(renewDeadline),
		GracefulShutdownTimeout:       new(f.ShutdownTimeout + time.Second),

		Metrics:                metricsserver.Options{BindAddress: f.MetricsBindAddress},
		HealthProbeBindAddress: f.HealthProbeBindAddress,
		PprofBindAddress:       f.PprofBindAddress,
		WebhookServer:          webhook.NewServer(p.Webhook),
	})
	if err != nil {
		return nil, fmt.Errorf("connecting to the cluster: %w", err)
	}
	if err := store.Index(context.Background(), mgr.GetFieldIndexer()); err != nil {
		return nil, fmt.Errorf("indexing the records: %w", err)
	}
	// A pod that waits for the lease is ready, or a rollout would never end the old one.
	if err := errors.Join(mgr.AddHealthzCheck("ping", healthz.Ping), mgr.AddReadyzCheck("ping", healthz.Ping)); err != nil {
		return nil, fmt.Errorf("adding the health probes: %w", err)
	}
	return mgr, nil
}

// watchSecrets leaves out the records, which the cache has.
func watchSecrets(mgr ctrl.Manager, log logging.Logger) (*kube.SecretWatch, error) {
	c, err := metadata.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, err
	}
	secrets, err := kube.NewSecretWatch(c.Resource(corev1.SchemeGroupVersion.WithResource("secrets")), "!"+store.Label, func(err error) {
		log.Info("Cannot watch the cluster's Secrets. Until that works, each poll reads those that it needs", "error", err)
	})
	if err != nil {
		return nil, err
	}
	return secrets, mgr.Add(secrets)
}

// knownSecrets spares each poll a search of all API groups, which the cache makes to find or list records.
type knownSecrets struct{ meta.RESTMapper }

func (m knownSecrets) RESTMapping(kind schema.GroupKind, versions ...string) (*meta.RESTMapping, error) {
	if secret := corev1.SchemeGroupVersion.WithKind("Secret"); kind == secret.GroupKind() || kind == kube.ListOf(secret).GroupKind() {
		return &meta.RESTMapping{Resource: corev1.SchemeGroupVersion.WithResource("secrets"), GroupVersionKind: secret, Scope: meta.RESTScopeNamespace}, nil
	}
	return m.RESTMapper.RESTMapping(kind, versions...)
}
