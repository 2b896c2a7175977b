package harness

import (
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/internal/testbed"
)

// Backup is what a backup tool keeps of some managed resources. They have no status.
type Backup struct{ Objects, Records, Connections []client.Object }

// LoseCluster takes a backup, and then removes all that is in it without the provider
// acting on that. A provider of the test's own is down meanwhile. One that is shared
// finds the resources paused.
func (s *Scope) LoseCluster(all Objects) Backup {
	s.T.Helper()
	own := s.Provider.options.Own
	if own {
		s.Provider.Pod().Kill()
	}
	var b Backup
	for _, o := range all {
		b.Objects = append(b.Objects, exported(o))
		if !own {
			o.Pause()
		}
		record := o.RecordSecret()
		b.Records = append(b.Records, record)
		mustFor(o, s.Client.Delete(context.Background(), record))
		if name := o.Field("spec.writeConnectionSecretToRef.name"); name != "" {
			secret := exported(s.Object("Secret", name))
			secret.SetOwnerReferences(nil)
			b.Connections = append(b.Connections, secret)
			mustFor(o, s.Client.Delete(context.Background(), secret))
		}
		o.ForceDelete()
	}
	if own {
		s.Provider.Start(s.T)
	}
	return b
}

// Restore creates a part of a backup, with new UIDs. All but records go to this scope's
// namespace and ProviderConfig, wherever they came from.
func (s *Scope) Restore(saved []client.Object) (restored Objects) {
	s.T.Helper()
	for _, o := range saved {
		if _, isRecord := o.(*corev1.Secret); !isRecord {
			u := o.(*unstructured.Unstructured)
			if u.GetNamespace() != "" {
				u.SetNamespace(s.Namespace)
			}
			if u.Object["spec"] != nil {
				testbed.Must(s.T, unstructured.SetNestedField(u.Object, s.Namespace, "spec", "providerConfigRef", "name"))
			}
			restored = append(restored, s.track(u))
		}
		o.SetUID("")
		o.SetResourceVersion("")
		o.SetManagedFields(nil)
		testbed.Must(s.T, s.Client.Create(context.Background(), o))
	}
	return restored
}

// Copy creates what `kubectl get -o yaml` prints for an object, annotations and
// finalizers included, in this scope. Edits are by path, such as metadata.name.
func (s *Scope) Copy(o *Object, edits map[string]string) *Object {
	s.T.Helper()
	u := exported(o)
	for path, value := range edits {
		mustFor(o, fieldpath.Pave(u.Object).SetString(path, s.expand(value)))
	}
	return s.Restore([]client.Object{u})[0]
}

func exported(o *Object) *unstructured.Unstructured {
	u := o.Get()
	unstructured.RemoveNestedField(u.Object, "status")
	return u
}

// Pause returns once the provider has stopped acting on the object.
func (o *Object) Pause() {
	o.scope.T.Helper()
	o.Annotate("crossplane.io/paused", "true")
	o.WaitCondition("Synced", "False", "ReconcilePaused")
}

// ForceDelete removes the finalizers, and deletes the object. Pause it first, or a
// provider that runs may put its finalizer back in between.
func (o *Object) ForceDelete() {
	o.scope.T.Helper()
	o.Patch("{metadata: {finalizers: null}}")
	o.Delete()
}

// Orphan deletes the managed resource under policies that keep its external resource.
func (o *Object) Orphan() {
	o.scope.T.Helper()
	o.Patch("{spec: {managementPolicies: [Observe, Create, Update, LateInitialize]}}")
	Objects{o}.DeleteAndWait()
}

// WaitRefused waits for Synced to be False with all the texts, and fails the test if
// the resource is Ready all the same, or has published anything.
func (o *Object) WaitRefused(texts ...string) {
	o.scope.T.Helper()
	o.WaitCondition("Synced", "False", texts...)
	publishes := o.Field("spec.writeConnectionSecretToRef.name") != "" && len(o.Connection()) > 0
	if ready := o.Condition("Ready").Status == "True"; ready || publishes {
		o.scope.T.Fatalf("it is refused, yet Ready is %v, and that it has connection keys is %v\n%s", ready, publishes, o.Describe())
	}
}

// DeleteRefused deletes a resource that owns nothing, and waits for it to say that it left the external resource.
func (o *Object) DeleteRefused() {
	o.scope.T.Helper()
	Objects{o}.DeleteAndWait()
	o.WaitEvent("Warning ExternalResourceLeft")
}
