package harness

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/internal/testbed"
)

// Object names an object in the cluster. Each method reads it afresh.
type Object struct {
	GVK schema.GroupVersionKind
	client.ObjectKey
	scope *Scope
}

func (s *Scope) track(u *unstructured.Unstructured) *Object {
	o := &Object{GVK: u.GroupVersionKind(), ObjectKey: client.ObjectKeyFromObject(u), scope: s}
	s.objects.Store(o.String(), o)
	return o
}

// Object names an object that was not applied by name, such as the ProviderConfig $NS.
func (s *Scope) Object(kind, name string) *Object {
	s.T.Helper()
	return s.track(s.parse(fmt.Sprintf("{kind: %q, metadata: {name: %q}}", kind, name))[0])
}

func (o *Object) String() string { return o.GVK.Kind + " " + path.Join(o.Namespace, o.Name) }

func stubOf(o *Object) *unstructured.Unstructured {
	u := &unstructured.Unstructured{}
	u.SetGroupVersionKind(o.GVK)
	u.SetNamespace(o.Namespace)
	u.SetName(o.Name)
	return u
}

func mustFor(o *Object, err error) {
	o.scope.T.Helper()
	if err != nil {
		testbed.Must(o.scope.T, fmt.Errorf("%s: %w", o, err))
	}
}

// Get returns the object. If it does not exist, the result has no UID.
func (o *Object) Get() *unstructured.Unstructured {
	o.scope.T.Helper()
	u := stubOf(o)
	mustFor(o, client.IgnoreNotFound(o.scope.Client.Get(context.Background(), o.ObjectKey, u)))
	return u
}

// Exists reports whether the object is in the cluster.
func (o *Object) Exists() bool { return o.Get().GetUID() != "" }

// JSON is the value at a path such as status.atProvider.rule[0], with sorted keys.
// It is "null" if there is none, and the whole object for the empty path.
func (o *Object) JSON(path string) string {
	o.scope.T.Helper()
	data, err := json.Marshal(valueOf(o, path))
	mustFor(o, err)
	return string(data)
}

// Field is the string, number or bool at a path as text, or "" if there is none.
func (o *Object) Field(path string) string {
	o.scope.T.Helper()
	if value := valueOf(o, path); value != nil {
		return fmt.Sprint(value)
	}
	return ""
}

func valueOf(o *Object, path string) any {
	o.scope.T.Helper()
	if path == "" {
		return o.Get().Object
	}
	value, err := fieldpath.Pave(o.Get().Object).GetValue(path)
	if !fieldpath.IsNotFound(err) {
		mustFor(o, err)
	}
	return value
}

// ExternalName is the crossplane.io/external-name annotation.
func (o *Object) ExternalName() string {
	return o.Get().GetAnnotations()["crossplane.io/external-name"]
}

// Condition is the condition of a type, or the zero one.
func (o *Object) Condition(conditionType string) metav1.Condition {
	return conditionOf(o.Get(), conditionType)
}

func conditions(u *unstructured.Unstructured) []metav1.Condition {
	var all []metav1.Condition
	_ = fieldpath.Pave(u.Object).GetValueInto("status.conditions", &all) // none yet
	return all
}

func conditionOf(u *unstructured.Unstructured, conditionType string) metav1.Condition {
	for _, c := range conditions(u) {
		if c.Type == conditionType {
			return c
		}
	}
	return metav1.Condition{}
}

// Events lists the object's events, each as "Warning Reason (x2): message".
func (o *Object) Events() []string {
	o.scope.T.Helper()
	var list corev1.EventList
	mustFor(o, o.scope.Client.List(context.Background(), &list, client.InNamespace(cmp.Or(o.Namespace, "default")),
		client.MatchingFields{"involvedObject.kind": o.GVK.Kind, "involvedObject.name": o.Name}))
	var events []string
	for _, e := range list.Items {
		events = append(events, fmt.Sprintf("%s %s (x%d): %s", e.Type, e.Reason, e.Count, e.Message))
	}
	return events
}

// Connection is the data of the connection Secret, or nil if there is none.
func (o *Object) Connection() map[string]string {
	o.scope.T.Helper()
	const ref = "spec.writeConnectionSecretToRef."
	return o.scope.secretIn(cmp.Or(o.Namespace, o.Field(ref+"namespace")), o.Field(ref+"name"))
}

// Patch applies a merge patch, written in YAML. Null removes a field.
func (o *Object) Patch(patch string) {
	o.scope.T.Helper()
	data, err := yaml.YAMLToJSONStrict([]byte(o.scope.expand(patch)))
	mustFor(o, err)
	mustFor(o, o.scope.Client.Patch(context.Background(), stubOf(o), client.RawPatch(types.MergePatchType, data), client.FieldValidation("Strict")))
}

// Annotate sets an annotation, or removes it if the value is empty.
func (o *Object) Annotate(key, value string) {
	o.scope.T.Helper()
	if value == "" {
		o.Patch(fmt.Sprintf("{metadata: {annotations: {%q: null}}}", key))
		return
	}
	o.SetAnnotation(key, value)
}

// SetAnnotation sets an annotation, also to the empty value.
func (o *Object) SetAnnotation(key, value string) {
	o.scope.T.Helper()
	o.Patch(fmt.Sprintf("{metadata: {annotations: {%q: %q}}}", key, value))
}

// Delete asks for deletion and returns at once.
func (o *Object) Delete() {
	o.scope.T.Helper()
	mustFor(o, o.scope.Client.Delete(context.Background(), stubOf(o)))
}

// Describe is the object's conditions, spec and events, and its last lines of the log.
func (o *Object) Describe() string {
	u, pod := o.Get(), o.scope.Provider.Pod()
	if u.GetUID() == "" {
		return fmt.Sprintf("%s does not exist\n", o)
	}
	var b strings.Builder
	fmt.Fprintf(&b, "%s, generation %d, deleted %v\n", o, u.GetGeneration(), u.GetDeletionTimestamp() != nil)
	for _, c := range conditions(u) {
		fmt.Fprintf(&b, "  %s=%s %s (generation %d) %s\n", c.Type, c.Status, c.Reason, c.ObservedGeneration, c.Message)
	}
	annotations := u.GetAnnotations()
	delete(annotations, corev1.LastAppliedConfigAnnotation)
	fmt.Fprintf(&b, "  annotations: %v\n  spec: %s\n  atProvider: %s\n", annotations, o.JSON("spec"), o.JSON("status.atProvider"))
	for _, event := range o.Events() {
		fmt.Fprintf(&b, "  event: %s\n", event)
	}
	log := pod.Log()
	if own := linesWith(log, string(u.GetUID())); len(own) > 0 && pod.Running() {
		log = strings.Join(own, "")
	}
	fmt.Fprintf(&b, "  provider running: %v; from %s:\n%s", pod.Running(), pod.logFile, tail(log, 3))
	return b.String()
}

func linesWith(text string, parts ...string) []string {
	var found []string
	for line := range strings.Lines(text) {
		if containsAll(line, parts) {
			found = append(found, line)
		}
	}
	return found
}
