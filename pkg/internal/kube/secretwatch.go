package kube

import (
	"context"
	"sync"
	"sync/atomic"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/metadata"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// SecretWatch has the versions of all Secrets, which spares idle polls their requests. While
// it is not current, for want of rights or of the API server, it knows nothing. So does a nil one.
type SecretWatch struct {
	informer toolscache.SharedIndexInformer
	// needed is closed when the first Secret is kept. Many providers never have one.
	needed  chan struct{}
	need    sync.Once
	latest  atomic.Pointer[stream]
	failing atomic.Bool
}

// stream is one watch request. The informer tells nobody when one ends, and may wait for a minute before the next.
type stream struct {
	watch.Interface
	stopped atomic.Bool
	// outdated is the informer's version, if the stream begins with all objects. Those are in place once that has changed.
	outdated *string
}

func (s *stream) Stop() {
	s.stopped.Store(true)
	s.Interface.Stop()
}

// NewSecretWatch takes the Secrets of all namespaces, and a label selector. failed is told once of a list that keeps failing, or a watch that is refused.
func NewSecretWatch(secrets metadata.ResourceInterface, selector string, failed func(error)) (*SecretWatch, error) {
	w := &SecretWatch{needed: make(chan struct{})}
	w.informer = toolscache.NewSharedIndexInformer(toolscache.ToListWatcherWithWatchListSemantics(&toolscache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			options.LabelSelector = selector
			return secrets.List(ctx, options)
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			options.LabelSelector = selector
			events, err := secrets.Watch(ctx, options)
			if err != nil {
				return nil, err
			}
			s := &stream{Interface: events}
			if ptr.Deref(options.SendInitialEvents, false) {
				s.outdated = new(w.informer.LastSyncResourceVersion())
			}
			w.latest.Store(s)
			w.failing.Store(false)
			return s, nil
		},
	}, secrets), &metav1.PartialObjectMetadata{}, 0, nil)
	err := w.informer.SetWatchErrorHandler(func(_ *toolscache.Reflector, err error) {
		if !w.failing.Swap(true) {
			failed(err)
		}
	})
	if err == nil {
		err = w.informer.SetTransform(onlyVersion)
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

// Start watches from when it is first needed until ctx ends.
func (w *SecretWatch) Start(ctx context.Context) error {
	select {
	case <-w.needed:
		w.informer.RunWithContext(ctx)
	case <-ctx.Done():
	}
	return nil
}

func (w *SecretWatch) begin() {
	if w != nil {
		w.need.Do(func() { close(w.needed) })
	}
}

func (w *SecretWatch) isCurrent() bool {
	s := w.latest.Load()
	return s != nil && !s.stopped.Load() && w.informer.HasSynced() && (s.outdated == nil || *s.outdated != w.informer.LastSyncResourceVersion())
}

// confirms reports whether a Secret is known to be as it was kept.
func (w *SecretWatch) confirms(kept KeptSecret) bool {
	if w == nil || !w.isCurrent() {
		return false
	}
	cached, _, err := w.informer.GetStore().GetByKey(kept.key.String())
	if secret, exists := cached.(client.Object); exists {
		return secret.GetResourceVersion() == kept.version
	}
	return err == nil && kept.version == ""
}
