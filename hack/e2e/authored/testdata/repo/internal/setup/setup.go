// Package setup adds the hand-written kinds.
package setup

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	xpcontroller "github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/provider"

	"example.com/provider-sandbox/apis/namespaced/sandbox/v1alpha1"
	v1 "example.com/provider-sandbox/apis/namespaced/v1"
	"example.com/provider-sandbox/config"
	"example.com/provider-sandbox/internal/upstream"
)

var note = schema.GroupVersionKind{Group: "sandbox.m.planewright.io", Version: "v1alpha1", Kind: "Note"}

// Options returns what the provider is made of.
func Options(table kinds.Table) provider.Options {
	return provider.Options{
		Table: table, Plugin: upstream.Factory(), Config: config.Provider,
		ProviderConfigs: &provider.ProviderConfigs{AddToScheme: []func(*runtime.Scheme) error{v1.AddToScheme}, Variant: lifetimeOf, Arguments: logIn},
		Controllers:     []provider.Controller{{AddToScheme: addNotes, Kinds: []schema.GroupVersionKind{note}, Setup: countLines}},
	}
}

func lifetimeOf(mg resource.Managed) (string, error) {
	return cmp.Or(mg.GetAnnotations()["token-lifetime"], "1h"), nil
}

// logIn mints a new token each time.
func logIn(ctx context.Context, reader client.Reader, pc resource.ProviderConfig, variant string) (map[string]any, time.Time, error) {
	lifetime, err := time.ParseDuration(variant)
	if err != nil {
		return nil, time.Time{}, err
	}
	login := pc.(*v1.ProviderConfig).Spec
	var secret corev1.Secret
	err = reader.Get(ctx, client.ObjectKey{Namespace: login.SecretNamespace, Name: "login"}, &secret)
	return map[string]any{"endpoint": login.Endpoint, "token": string(secret.Data["token"]) + "-" + rand.Text()}, time.Now().Add(lifetime), err
}

func addNotes(s *runtime.Scheme) error {
	s.AddKnownTypes(note.GroupVersion(), &v1alpha1.Note{}, &v1alpha1.NoteList{})
	metav1.AddToGroupVersion(s, note.GroupVersion())
	return nil
}

func countLines(mgr ctrl.Manager, _ xpcontroller.Options) error {
	return ctrl.NewControllerManagedBy(mgr).For(&v1alpha1.Note{}).Complete(reconcile.AsReconciler(mgr.GetClient(),
		reconcile.ObjectReconciler[*v1alpha1.Note](counter{mgr.GetClient()})))
}

type counter struct{ client.Client }

func (c counter) Reconcile(ctx context.Context, n *v1alpha1.Note) (reconcile.Result, error) {
	n.Count = len(n.Lines)
	return reconcile.Result{}, c.Update(ctx, n)
}
