package kube

import (
	"context"
	"sync"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/metadata"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// SecretWatch spares idle polls their requests for Secrets. It watches the versions of all
// Secrets, and has the contents of only those that it is given. While it is not current,
// for want of rights or of the API server, it knows nothing. So does a nil one.
type SecretWatch struct {
	informer toolscache.SharedIndexInformer
	// needed is closed when it is given one. Many providers never have a Secret to watch.
	needed   chan struct{}
	need     sync.Once
	watching atomic.Bool
	contents sync.Map // of *corev1.Secret, by client.ObjectKey
}

// NewSecretWatch takes the Secrets of all namespaces, and a label selector. failed is told of the first error.
func NewSecretWatch(secrets metadata.ResourceInterface, selector string, failed func(error)) (*SecretWatch, error) {
	w := &SecretWatch{needed: make(chan struct{})}
	w.informer = toolscache.NewSharedIndexInformer(toolscache.ToListWatcherWithWatchListSemantics(&toolscache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			options.LabelSelector = selector
			w.watching.Store(false)
			return secrets.List(ctx, options)
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			options.LabelSelector = selector
			events, err := secrets.Watch(ctx, options)
			w.watching.Store(err == nil)
			return events, err
		},
	}, secrets), &metav1.PartialObjectMetadata{}, 0, nil)
	var first sync.Once
	err := w.informer.SetWatchErrorHandler(func(_ *toolscache.Reflector, err error) {
		w.watching.Store(false)
		first.Do(func() { failed(err) })
	})
	if err == nil {
		err = w.informer.SetTransform(onlyVersion)
	}
	if err == nil {
		_, err = w.informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{UpdateFunc: func(_, now any) { w.dropOutdated(now) }, DeleteFunc: w.dropOutdated})
	}
	return w, err
}

// onlyVersion also drops the annotation in which kubectl keeps a copy of a Secret's data.
func onlyVersion(object any) (any, error) {
	if secret, ok := object.(*metav1.PartialObjectMetadata); ok {
		secret.ObjectMeta = metav1.ObjectMeta{Namespace: secret.Namespace, Name: secret.Name, ResourceVersion: secret.ResourceVersion}
	}
	return object, nil
}

func (w *SecretWatch) dropOutdated(object any) {
	name, _ := toolscache.DeletionHandlingObjectToName(object) // The informer has only Secrets.
	if key := name.AsNamespacedName(); w.content(key) == nil {
		w.contents.Delete(key)
	}
}

// Start watches from when it is first needed until ctx ends.
func (w *SecretWatch) Start(ctx context.Context) error {
	select {
	case <-w.needed:
		w.informer.RunWithContext(ctx)
	case <-ctx.Done():
	}
	return nil
}

func (w *SecretWatch) keep(secret *corev1.Secret) {
	if w != nil {
		w.need.Do(func() { close(w.needed) })
		w.contents.Store(client.ObjectKeyFromObject(secret), secret)
	}
}

// version is empty for a Secret that does not exist.
func (w *SecretWatch) version(key client.ObjectKey) (version string, known bool) {
	if w == nil || !w.watching.Load() || !w.informer.HasSynced() {
		return "", false
	}
	cached, _, err := w.informer.GetStore().GetByKey(key.String())
	if secret, exists := cached.(*metav1.PartialObjectMetadata); exists {
		version = secret.ResourceVersion
	}
	return version, err == nil
}

// content returns a Secret that was kept and has not changed since, or nil. It must not be changed.
func (w *SecretWatch) content(key client.ObjectKey) *corev1.Secret {
	version, known := w.version(key)
	if !known {
		return nil
	}
	kept, _ := w.contents.Load(key)
	if secret, ok := kept.(*corev1.Secret); ok && secret.ResourceVersion == version {
		return secret
	}
	return nil
}
