package kube_test

import (
	"context"
	"errors"
	"testing"

	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/kube"
)

func secret(namespace, name, value string) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Data: map[string][]byte{"key": []byte(value)}}
}

// value reads a Secret of the resource's namespace, and then spoils its own copy.
func (c *cluster) value(ctx context.Context, name string) string {
	c.t.Helper()
	var s corev1.Secret
	err := c.Get(ctx, client.ObjectKey{Namespace: "team", Name: name}, &s)
	if kerrors.IsNotFound(err) {
		return "not found"
	}
	must(c.t, err)
	defer clear(s.Data)
	return string(s.Data["key"])
}

func TestASecretIsReadOnceInAVisit(t *testing.T) {
	inBothForms(t, func(t *testing.T, c *cluster) {
		must(t, c.direct.Create(t.Context(), secret("team", "s", "one")))
		for visits := 1; visits <= 2; visits++ {
			ctx, _, mg := c.visit()
			for _, label := range []string{"a", "b"} {
				equal(t, "the values", []string{c.value(ctx, "s"), c.value(ctx, "missing")}, []string{"one", "not found"})
				// A write of the resource changes no Secret.
				mg.SetLabels(map[string]string{label: "x"})
				must(t, c.Update(ctx, mg))
			}
			equal(t, "reads", c.secretReads, 2*visits)
		}
	})
}

func TestAFailedReadOfASecretIsNotRemembered(t *testing.T) {
	c := newCluster(t, &typed{})
	s := secret("team", "s", "one")
	must(t, c.direct.Create(t.Context(), s))
	ctx, _, _ := c.visit()
	c.err = errDown
	equal(t, "the read fails", errors.Is(c.Get(ctx, client.ObjectKeyFromObject(s), s), errDown), true)
	c.err = nil
	equal(t, "the value", c.value(ctx, "s"), "one")
}

func TestAVisitSeesItsOwnWritesOfASecret(t *testing.T) {
	c := newCluster(t, &typed{})
	ctx, v, _ := c.visit()
	equal(t, "at first", c.value(ctx, "s"), "not found")
	s := secret("team", "s", "created")
	must(t, c.Create(ctx, s))
	equal(t, "after Create", c.value(ctx, "s"), "created")
	s.Data["key"] = []byte("updated")
	must(t, c.Update(ctx, s))
	equal(t, "after Update", c.value(ctx, "s"), "updated")
	must(t, c.Patch(ctx, s, client.RawPatch(types.MergePatchType, []byte(`{"data": null}`))))
	equal(t, "after Patch", c.value(ctx, "s"), "")
	_, complete := c.KeepSecrets(v)
	equal(t, "the versions are complete", complete, false)
}

func TestTheVersionsOfAVisitTellWhetherItsSecretsHaveChanged(t *testing.T) {
	for name, change := range map[string]func(*cluster){
		"an update":     func(c *cluster) { must(c.t, c.direct.Update(c.t.Context(), secret("team", "s", "two"))) },
		"a delete":      func(c *cluster) { must(c.t, c.direct.Delete(c.t.Context(), secret("team", "s", ""))) },
		"a create":      func(c *cluster) { must(c.t, c.direct.Create(c.t.Context(), secret("team", "missing", ""))) },
		"a failed read": func(c *cluster) { c.err = errDown },
	} {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t, &typed{})
			must(t, c.direct.Create(t.Context(), secret("team", "s", "one")))
			ctx, v, _ := c.visit()
			c.value(ctx, "s")
			c.value(ctx, "missing")
			versions, complete := c.KeepSecrets(v)
			equal(t, "the versions are complete", complete, true)
			equal(t, "they hold before", c.SecretsAreAt(ctx, versions), true)
			change(c)
			equal(t, "they hold after", c.SecretsAreAt(ctx, versions), false)
		})
	}
}

func TestOnlyAClusterScopedObjectChoosesASecretsNamespace(t *testing.T) {
	c := newCluster(t, &typed{})
	must(t, c.direct.Create(t.Context(), secret("team", "s", "ours")))
	must(t, c.direct.Create(t.Context(), secret("other", "s", "theirs")))
	for _, tc := range []struct {
		own, asked string
		err        error
		want       string
	}{
		{"team", "other", nil, "ours"},
		{"team", "", nil, "ours"},
		{"", "other", nil, "theirs"},
		{"", "", nil, "the Secret's namespace is missing"},
		{"empty", "other", nil, "the Secret empty/s does not exist"},
		{"team", "", errDown, "reading the Secret team/s: the API server is down"},
	} {
		c.err = tc.err
		data, err := kube.Secrets(t.Context(), c, tc.own)(tc.asked, "s")
		got := string(data["key"])
		if err != nil {
			got = err.Error()
		}
		equal(t, "from "+tc.own+" in "+tc.asked, got, tc.want)
	}
}
