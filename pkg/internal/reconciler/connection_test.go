package reconciler

import (
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// connectionSecret makes a Secret with the key "old", and has the bucket publish to it.
func (r *rig) connectionSecret(secretType corev1.SecretType, owners []metav1.OwnerReference) *corev1.Secret {
	r.t.Helper()
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: bucketKey.Namespace, Name: "details", OwnerReferences: owners},
		Type:       secretType, Data: map[string][]byte{"old": []byte("value")},
	}
	must(r.t, r.api.Create(r.t.Context(), secret))
	r.edit(func(b *bucket) {
		b.Spec.WriteConnectionSecretToReference = &xpv2.LocalSecretReference{Name: secret.Name}
	})
	return secret
}

func TestOnlyOurOwnConnectionSecretIsReadAndRewritten(t *testing.T) {
	owner := func(kind, name string, uid types.UID) []metav1.OwnerReference {
		return []metav1.OwnerReference{{APIVersion: "example.org/v0", Kind: kind, Name: name, UID: uid, Controller: new(true)}}
	}
	const connection = resource.SecretTypeConnection
	for name, tc := range map[string]struct {
		secretType             corev1.SecretType
		owners                 []metav1.OwnerReference
		prune, read, rewritten bool
	}{
		"ours":                      {connection, owner("Bucket", "b", "first"), false, true, false},
		"ours, with a key to prune": {connection, owner("Bucket", "b", "first"), true, true, true},
		"restored with an old UID":  {connection, owner("Bucket", "b", "earlier"), false, true, true},
		"restored with no owner":    {connection, nil, false, true, true},
		"of another name":           {connection, owner("Bucket", "c", "other"), true, false, false},
		"of another kind":           {connection, owner("Topic", "b", "other"), true, false, false},
		"of another type":           {corev1.SecretTypeOpaque, nil, true, false, false},
	} {
		t.Run(name, func(t *testing.T) {
			withRig(t, func(t *testing.T, r *rig) {
				secret := r.connectionSecret(tc.secretType, tc.owners)
				version := secret.ResourceVersion
				r.pass(func(p *Pass) error {
					c, err := p.Connection(t.Context())
					must(t, err)
					equal(t, "it is read", len(c.Data) > 0, tc.read)
					equal(t, "it is written", p.Publish(t.Context(), nil, tc.prune), tc.read)
					return nil
				})
				equal(t, "Synced names it", strings.Contains(r.synced(), "team/details exists, and is not this resource's"), !tc.read)
				must(t, r.api.Get(t.Context(), client.ObjectKeyFromObject(secret), secret))
				if equal(t, "it is rewritten", secret.ResourceVersion != version, tc.rewritten); tc.rewritten {
					equal(t, "it keeps its key", len(secret.Data) > 0, !tc.prune)
					equal(t, "owners", secret.OwnerReferences, []metav1.OwnerReference{*metav1.NewControllerRef(r.stored(), bucketKind)})
				}
			})
		})
	}
}
