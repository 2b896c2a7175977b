package controller

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/workspace/internal/apis/shared"
)

var errMissing = errors.New("does not exist")

// entry is a key of a ConfigMap or a Secret.
type entry struct {
	isSecret bool
	object   client.ObjectKey
	key      string
}

// entryOf takes the ConfigMap's, or else the Secret's, for an object in the given namespace.
func entryOf(own string, configMap, secret *shared.KeyReference) (entry, error) {
	switch ref := cmp.Or(configMap, secret); {
	case ref == nil:
		return entry{}, errors.New("the reference that its source needs is missing")
	case own == "" && ref.Namespace == "":
		return entry{}, errors.New("the reference's namespace is missing")
	default:
		return entry{isSecret: configMap == nil, object: client.ObjectKey{Namespace: cmp.Or(own, ref.Namespace), Name: ref.Name}, key: ref.Key}, nil
	}
}

func (e entry) holder() string {
	if e.isSecret {
		return "the Secret " + e.object.String()
	}
	return "the ConfigMap " + e.object.String()
}

func (e entry) String() string { return fmt.Sprintf("the key %q of %s", e.key, e.holder()) }

// id is stored, so it must not change.
func (e entry) id() string { return fmt.Sprintf("secret=%t/%s/%s", e.isSecret, e.object, e.key) }

func (e entry) read(ctx context.Context, reader client.Reader) (content []byte, err error) {
	var found bool
	if e.isSecret {
		var secret corev1.Secret
		err = reader.Get(ctx, e.object, &secret)
		content, found = secret.Data[e.key]
	} else {
		var configMap corev1.ConfigMap
		err = reader.Get(ctx, e.object, &configMap)
		content, found = configMap.BinaryData[e.key]
		if text, isText := configMap.Data[e.key]; isText {
			content, found = []byte(text), true
		}
	}
	switch {
	case kerrors.IsNotFound(err):
		return nil, fmt.Errorf("%s %w", e.holder(), errMissing)
	case err != nil:
		return nil, fmt.Errorf("reading %s: %w", e.holder(), err)
	case !found:
		return nil, fmt.Errorf("%s %w", e, errMissing)
	}
	return content, nil
}
