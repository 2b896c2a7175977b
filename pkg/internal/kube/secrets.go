package kube

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/mask"
)

// Secrets returns a reader of Secrets' entries for an object in the given
// namespace. Only a cluster-scoped object, whose namespace is empty, chooses
// where a Secret is read from.
func Secrets(ctx context.Context, reader client.Reader, own string) func(namespace, name string) (map[string][]byte, error) {
	return func(namespace, name string) (map[string][]byte, error) {
		if own != "" {
			namespace = own
		}
		if namespace == "" {
			return nil, mask.Errorf("the Secret's namespace is missing")
		}
		var secret corev1.Secret
		key := client.ObjectKey{Namespace: namespace, Name: name}
		switch err := reader.Get(ctx, key, &secret); {
		case kerrors.IsNotFound(err):
			return nil, mask.Errorf("the Secret %s does not exist", key)
		case err != nil:
			return nil, fmt.Errorf("reading the Secret %s: %w", key, err)
		default:
			return secret.Data, nil
		}
	}
}
