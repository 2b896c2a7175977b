package providerconfig

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/hook"
	"github.com/planewright/planewright/pkg/internal/manifest"
)

// expiryMargin is how long before they expire that arguments are asked for again.
const expiryMargin = time.Minute

func (r *Resolver) handWritten(ctx context.Context, config resource.ProviderConfig, name, variant string) (*Settings, error) {
	reader := &secretWitness{Reader: r.Client, namespace: config.GetNamespace(), seen: secretDigests{}}
	if reader.namespace != "" {
		reader.Reader = client.NewNamespacedClient(r.Client, reader.namespace)
	}
	var expires time.Time
	document, err := hook.Call("Arguments", func() (_ []byte, err error) {
		var arguments map[string]any
		if arguments, expires, err = r.HandWritten.Arguments(ctx, reader, config, variant); err != nil || arguments == nil {
			return []byte("{}"), err
		}
		return json.Marshal(arguments)
	})
	if err != nil {
		return nil, err
	}
	value, err := r.document(document)
	if err != nil {
		return nil, err
	}
	settings := &Settings{Value: value, Secrets: r.secretsAmong(value)}
	if expires.IsZero() {
		return settings, nil
	}
	// Arguments that expire change all the time, so only what they are made from tells the account.
	spec, err := manifest.Spec.Get(config)
	if err != nil {
		return nil, err
	}
	settings.Identity = fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendln(nil, name, variant, spec, reader.seen)))
	settings.expires, settings.renewAt, settings.secretsRead = expires, expires.Add(-min(expiryMargin, time.Until(expires)/2)), reader.seen
	return settings, nil
}

type secretDigests map[client.ObjectKey][sha256.Size]byte

func digestOf(secret *corev1.Secret) [sha256.Size]byte {
	return sha256.Sum256(fmt.Append(nil, secret.Data))
}

// changed takes a Secret that cannot be read just now for unchanged, since the login is still good.
func (d secretDigests) changed(ctx context.Context, reader client.Reader) bool {
	for key, digest := range d {
		var secret corev1.Secret
		if err := reader.Get(ctx, key, &secret); client.IgnoreNotFound(err) == nil && digestOf(&secret) != digest {
			return true
		}
	}
	return false
}

// secretWitness notes the Secrets that are read through it, also those that are missing.
type secretWitness struct {
	client.Reader
	namespace string
	mu        sync.Mutex
	seen      secretDigests
}

func (w *secretWitness) Get(ctx context.Context, key client.ObjectKey, object client.Object, options ...client.GetOption) error {
	err := w.Reader.Get(ctx, key, object, options...)
	if secret, ok := object.(*corev1.Secret); ok && client.IgnoreNotFound(err) == nil {
		if w.namespace != "" {
			key.Namespace = w.namespace
		}
		w.mu.Lock()
		defer w.mu.Unlock()
		w.seen[key] = digestOf(secret)
	}
	return err
}
