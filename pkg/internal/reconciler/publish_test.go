package reconciler

import (
	"context"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/status"
)

func (r *rig) publishing(details map[string]string, prune bool) step {
	r.edit(func(b *bucket) { b.Spec.WriteConnectionSecretToReference = &xpv2.LocalSecretReference{Name: "details"} })
	data := map[string][]byte{}
	for name, value := range details {
		data[name] = []byte(value)
	}
	return func(p *Pass) error {
		p.Publish(r.t.Context(), data, prune)
		return nil
	}
}

// published returns the length of each value, and the Secret's version.
func (r *rig) published() (lengths map[string]int, version string) {
	r.t.Helper()
	var secret corev1.Secret
	must(r.t, r.api.Get(r.t.Context(), client.ObjectKey{Namespace: bucketKey.Namespace, Name: "details"}, &secret))
	lengths = map[string]int{}
	for name, value := range secret.Data {
		lengths[name] = len(value)
	}
	return lengths, secret.ResourceVersion
}

func TestAValueStaysPublishedUntilItIsPruned(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.pass(r.publishing(map[string]string{"gone": "1", "blank": "22", "changed": "333"}, false))
		next := map[string]string{"blank": "", "changed": "4444"}
		r.pass(r.publishing(next, false))
		lengths, version := r.published()
		equal(t, "what is kept", lengths, map[string]int{"gone": 1, "blank": 2, "changed": 4})

		r.pass(r.publishing(next, false))
		r.pass(nothing)
		_, later := r.published()
		equal(t, "the version after idle passes", later, version)

		r.pass(r.publishing(next, true))
		lengths, _ = r.published()
		equal(t, "what is left", lengths, map[string]int{"blank": 0, "changed": 4})
	})
}

func TestKeysThatNoSecretHoldsAreNamedAndTheOthersPublished(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.pass(r.publishing(map[string]string{"large": "outdated"}, false))
		const half = corev1.MaxSecretSize / 2
		publish := r.publishing(map[string]string{"größe": "1", "a b": "1", "fine": "1", "half": strings.Repeat("x", half), "large": strings.Repeat("x", half+1)}, false)
		for range 2 {
			equal(t, "the wait", r.pass(publish), poll)
		}
		lengths, _ := r.published()
		equal(t, "what is published", lengths, map[string]int{"fine": 1, "half": half})
		const want = `the connection Secret lacks ["a b" "größe"], since the key of a Secret has at most 253 ASCII letters, digits, dashes, underscores and dots
the connection Secret lacks ["large"], since a Secret holds at most 1 MiB`
		equal(t, "Synced", r.synced(), "False: "+want)
		equal(t, "events", r.events.take(), []string{"first Warning CannotPublishConnectionDetails: " + want})
	})
}

type refusesUpdates struct {
	client.Client
	err error
}

func (c refusesUpdates) Update(context.Context, client.Object, ...client.UpdateOption) error {
	return c.err
}

func TestARefusedWriteOfTheSecretIsAProblemAndAConflictIsNone(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.pass(r.publishing(map[string]string{"key": "old"}, false))
		publish := r.publishing(map[string]string{"key": "new"}, false)

		r.Client.Client = refusesUpdates{r.api, kerrors.NewConflict(corev1.Resource("secrets"), "details", errRefused)}
		equal(t, "the wait after a conflict", r.pass(publish), status.Soon)
		equal(t, "Synced after a conflict", r.synced(), "True")

		r.Client.Client = refusesUpdates{r.api, errRefused}
		r.pass(publish)
		r.pass(publish)
		equal(t, "Synced", r.synced(), "False: writing the connection Secret team/details: refused")
		equal(t, "events", len(r.events.take()), 1)
	})
}
