package harness

import (
	"bufio"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/internal/testbed"
)

// Scope is one test's part of the cluster: a namespace, and a provider that
// serves what the test applies.
//
// A manifest may be short. $NS in it stands for the namespace, which is unique,
// so use it in the names of cluster-scoped objects. apiVersion follows from the
// kind and ClusterScoped; metadata.namespace is filled in; and providerConfigRef
// defaults to the ProviderConfig named $NS that Configure makes.
type Scope struct {
	T         testing.TB
	Provider  *Provider
	Client    client.Client
	Namespace string
	// ClusterScoped picks the cluster-scoped form of a kind.
	ClusterScoped bool

	objects *sync.Map // of *Object, by its String
}

// NewScope gives a test a namespace of its own.
func (p *Provider) NewScope(t testing.TB) *Scope {
	t.Helper()
	s := &Scope{T: t, Provider: p, Client: p.Cluster.Client, Namespace: uniqueName("test"), objects: &sync.Map{}}
	testbed.Must(t, p.Cluster.createNamespace(s.Namespace))
	t.Cleanup(func() {
		// Hidden from the provider, what is left costs no more polls.
		hide := client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"labels":{"`+providerLabel+`":null}}}`))
		for _, o := range s.objects.Range {
			if err := s.Client.Patch(context.Background(), stubOf(o.(*Object)), hide); client.IgnoreNotFound(err) != nil {
				t.Logf("clean up %s: %v", o, err)
			}
		}
	})
	return s
}

// AtClusterScope is the same scope, with ClusterScoped set.
func (s *Scope) AtClusterScope() *Scope {
	c := *s
	c.ClusterScoped = true
	return &c
}

// Configure makes or changes the ProviderConfigs named $NS, in both scopes. They
// read the provider's arguments from the key "arguments" of the Secret
// "credentials". With nil, their spec is empty.
func (s *Scope) Configure(arguments map[string]any) {
	s.T.Helper()
	spec := "{}"
	if arguments != nil {
		data, err := json.Marshal(arguments)
		testbed.Must(s.T, err)
		s.PutSecret("credentials", map[string]string{"arguments": string(data)})
		spec = "{credentials: {source: Secret, secretRef: {namespace: $NS, name: credentials, key: arguments}}}"
	}
	both := *s
	for _, both.ClusterScoped = range []bool{false, true} {
		both.Apply("{kind: ProviderConfig, metadata: {name: $NS}, spec: " + spec + "}")
	}
}

// Apply applies one object server-side, as kubectl or Argo CD would. An unknown
// field is an error.
func (s *Scope) Apply(manifest string) *Object {
	s.T.Helper()
	objects := s.ApplyAll(manifest)
	if len(objects) != 1 {
		s.T.Fatalf("the manifest has %d objects: use ApplyAll", len(objects))
	}
	return objects[0]
}

// ApplyAll applies each document of a manifest.
func (s *Scope) ApplyAll(manifest string) Objects {
	s.T.Helper()
	objects, err := s.TryApply(manifest)
	testbed.Must(s.T, err)
	return objects
}

// TryApply is ApplyAll for a manifest that the API server may refuse.
func (s *Scope) TryApply(manifest string) (Objects, error) {
	s.T.Helper()
	var objects Objects
	for _, u := range s.parse(manifest) {
		data, err := u.MarshalJSON()
		testbed.Must(s.T, err)
		objects = append(objects, s.track(u))
		if err := s.Client.Patch(context.Background(), u, client.RawPatch(types.ApplyPatchType, data),
			client.FieldOwner("test"), client.ForceOwnership, client.FieldValidation("Strict")); err != nil {
			return nil, err
		}
	}
	return objects, nil
}

// KubectlApply is ApplyAll by one run of the real kubectl.
func (s *Scope) KubectlApply(manifest string) Objects {
	s.T.Helper()
	var objects Objects
	for _, u := range s.parse(manifest) {
		objects = append(objects, s.track(u))
	}
	s.Provider.Cluster.Kubectl(s.T, "apply", "-f", s.File(manifest))
	return objects
}

// File writes a manifest in full, as it would be applied.
func (s *Scope) File(manifest string) string {
	s.T.Helper()
	var stream []byte
	for _, u := range s.parse(manifest) {
		data, err := u.MarshalJSON()
		testbed.Must(s.T, err)
		stream = append(stream, data...)
	}
	file := filepath.Join(s.T.TempDir(), "manifest.json")
	testbed.Must(s.T, os.WriteFile(file, stream, 0o600))
	return file
}

func (s *Scope) expand(text string) string { return strings.ReplaceAll(text, "$NS", s.Namespace) }

func (s *Scope) parse(manifest string) []*unstructured.Unstructured {
	s.T.Helper()
	var parsed []*unstructured.Unstructured
	for documents := yaml.NewYAMLReader(bufio.NewReader(strings.NewReader(s.expand(manifest)))); ; {
		document, err := documents.Read()
		if errors.Is(err, io.EOF) {
			return parsed
		}
		testbed.Must(s.T, err)
		u := &unstructured.Unstructured{}
		testbed.Must(s.T, yaml.UnmarshalStrict(document, &u.Object))
		if len(u.Object) > 0 {
			s.complete(u)
			parsed = append(parsed, u)
		}
	}
}

func (s *Scope) complete(u *unstructured.Unstructured) {
	s.T.Helper()
	crd := s.crdOf(u)
	namespaced := crd == nil || crd.Spec.Scope == extv1.NamespaceScoped
	if namespaced && u.GetNamespace() == "" {
		u.SetNamespace(s.Namespace)
	}
	if crd == nil {
		if u.GetAPIVersion() == "" {
			u.SetAPIVersion("v1")
		}
		return
	}
	u.SetAPIVersion(cmp.Or(u.GetAPIVersion(), crd.Spec.Group+"/"+crd.Spec.Versions[0].Name))
	testbed.Must(s.T, unstructured.SetNestedField(u.Object, s.Provider.Namespace, "metadata", "labels", providerLabel))
	if spec, ok := u.Object["spec"].(map[string]any); ok && spec["providerConfigRef"] == nil && !strings.Contains(u.GetKind(), "ProviderConfig") {
		ref := map[string]any{"name": s.Namespace}
		if namespaced {
			ref["kind"] = "ProviderConfig"
		}
		spec["providerConfigRef"] = ref
	}
}

// crdOf returns nil for a kind that is not the provider's.
func (s *Scope) crdOf(u *unstructured.Unstructured) *extv1.CustomResourceDefinition {
	var found *extv1.CustomResourceDefinition
	for _, crd := range s.Provider.CRDs {
		if crd.Spec.Names.Kind != u.GetKind() || (u.GetAPIVersion() != "" && crd.Spec.Group != u.GroupVersionKind().Group) {
			continue
		}
		if found != nil && found.Spec.Scope == crd.Spec.Scope {
			s.T.Fatalf("%s is in %s and in %s: give its apiVersion", u.GetKind(), found.Spec.Group, crd.Spec.Group)
		}
		if found == nil || (crd.Spec.Scope == extv1.ClusterScoped) == s.ClusterScoped {
			found = crd
		}
	}
	return found
}

// PutSecret makes or replaces the data of a Secret in the namespace.
func (s *Scope) PutSecret(name string, data map[string]string) {
	s.T.Helper()
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: name}, StringData: data}
	err := s.Client.Create(context.Background(), secret)
	if kerrors.IsAlreadyExists(err) {
		err = s.Client.Update(context.Background(), secret)
	}
	testbed.Must(s.T, err)
}

// Secret is the data of a Secret in the namespace, or nil if there is none.
func (s *Scope) Secret(name string) map[string]string {
	s.T.Helper()
	return s.secretIn(s.Namespace, name)
}

func (s *Scope) secretIn(namespace, name string) map[string]string {
	s.T.Helper()
	var secret corev1.Secret
	err := s.Client.Get(context.Background(), client.ObjectKey{Namespace: namespace, Name: name}, &secret)
	if kerrors.IsNotFound(err) {
		return nil
	}
	testbed.Must(s.T, err)
	data := map[string]string{}
	for key, value := range secret.Data {
		data[key] = string(value)
	}
	return data
}

// WaitFor waits until done returns true, or fails the test with all that is
// known of the scope's objects.
func (s *Scope) WaitFor(what string, done func() bool) {
	s.T.Helper()
	if !eventually(done) {
		s.timedOut(what)
	}
}

// Await waits for a channel to be closed, such as the Reached of a rule or trap.
func (s *Scope) Await(what string, closed <-chan struct{}) {
	s.T.Helper()
	select {
	case <-closed:
	case <-time.After(Patience):
		s.timedOut(what)
	}
}

func (s *Scope) timedOut(what string) {
	s.T.Helper()
	var all string
	for _, o := range s.objects.Range {
		if o := o.(*Object); !strings.Contains(o.GVK.Kind, "ProviderConfig") && o.GVK.Group != "" {
			all += o.Describe()
		}
	}
	s.T.Fatalf("waited %v for %s\n%s", Patience, what, all)
}

// RequireHidden fails the test if a secret shows in any of the scope's managed
// resources or their events, or in the provider's log or metrics.
func (s *Scope) RequireHidden(secrets ...string) {
	s.T.Helper()
	places := map[string]string{"the log": s.Provider.Log(), "the metrics": s.Provider.Pod().Metrics(s.T)}
	for _, o := range s.objects.Range {
		if o := o.(*Object); o.GVK.Kind != "Secret" {
			places[o.String()] = o.JSON("")
			places["the events of "+o.String()] = strings.Join(o.Events(), "\n")
		}
	}
	for _, secret := range secrets {
		if secret == "" {
			s.T.Fatal("the secret to look for is empty")
		}
		for place, text := range places {
			for _, encoded := range encodings(secret) {
				if at := strings.Index(text, encoded); at >= 0 {
					s.T.Fatalf("a secret shows in %s: %s", place, text[max(0, at-200):at+len(encoded)])
				}
			}
		}
	}
}

func encodings(secret string) []string {
	inJSON, _ := json.Marshal(secret) // a string always marshals
	return []string{secret, strings.Trim(string(inJSON), `"`), strings.Trim(strconv.Quote(secret), `"`), base64.StdEncoding.EncodeToString([]byte(secret))}
}
