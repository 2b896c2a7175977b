package harness

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// WaitFor waits until done returns true, or fails the test with Describe.
func (o *Object) WaitFor(what string, done func() bool) {
	o.scope.T.Helper()
	if !eventually(done) {
		o.scope.T.Fatalf("waited %v for %s\n%s", Patience, what, o.Describe())
	}
}

// IsReady reports whether the object is Ready, and Synced at its present generation.
func (o *Object) IsReady() bool {
	u := o.Get()
	ready, synced := conditionOf(u, "Ready"), conditionOf(u, "Synced")
	return ready.Status == metav1.ConditionTrue && synced.Status == metav1.ConditionTrue && synced.ObservedGeneration == u.GetGeneration()
}

// WaitReady waits for IsReady. An update may still be running then: WaitPolls
// waits for the end of that.
func (o *Object) WaitReady() {
	o.scope.T.Helper()
	o.WaitFor("Ready and Synced", o.IsReady)
}

// WaitCondition waits for a condition with a status, "True" or "False", whose
// reason and message together contain all the texts.
func (o *Object) WaitCondition(conditionType string, status metav1.ConditionStatus, texts ...string) (found metav1.Condition) {
	o.scope.T.Helper()
	o.WaitFor(fmt.Sprintf("%s=%s with %q", conditionType, status, texts), func() bool {
		found = o.Condition(conditionType)
		return found.Status == status && containsAll(found.Reason+" "+found.Message, texts)
	})
	return found
}

// WaitEvent waits for one of Events that contains all the texts.
func (o *Object) WaitEvent(texts ...string) {
	o.scope.T.Helper()
	o.WaitFor(fmt.Sprintf("an event with %q", texts), func() bool {
		return slices.ContainsFunc(o.Events(), func(event string) bool { return containsAll(event, texts) })
	})
}

// WaitField waits for Field to have a value.
func (o *Object) WaitField(path, want string) {
	o.scope.T.Helper()
	o.WaitFor(fmt.Sprintf("%s to be %q", path, want), func() bool { return o.Field(path) == want })
}

// WaitConnection waits for a key of the connection Secret, and returns its value.
func (o *Object) WaitConnection(key string) (value string) {
	o.scope.T.Helper()
	o.WaitFor("the connection key "+key, func() bool {
		value = o.Connection()[key]
		return value != ""
	})
	return value
}

// WaitGone waits until the object no longer exists.
func (o *Object) WaitGone() {
	o.scope.T.Helper()
	o.WaitFor("deletion", func() bool { return !o.Exists() })
}

// WaitPolls waits for n more polls of the object that find nothing to do.
func (o *Object) WaitPolls(n int) {
	o.scope.T.Helper()
	Objects{o}.WaitPolls(n)
}

// Reconcile asks for n reconciles in turn, and waits for each to write its status,
// whatever its outcome. The provider has then seen every earlier change.
func (o *Object) Reconcile(n int) {
	o.scope.T.Helper()
	for range n {
		token := uniqueName("request")
		o.Annotate("crossplane.io/reconcile-requested-at", token)
		o.WaitField("status.lastHandledReconcileAt", token)
	}
}

// Objects are the objects of a manifest, in its order.
type Objects []*Object

// Managed leaves out Secrets, ProviderConfigs and the like.
func (all Objects) Managed() Objects {
	return slices.DeleteFunc(slices.Clone(all), func(o *Object) bool {
		return o.GVK.Group == "" || strings.Contains(o.GVK.Kind, "ProviderConfig")
	})
}

// Find returns the object of a kind and name.
func (all Objects) Find(kind, name string) *Object {
	s := all[0].scope
	s.T.Helper()
	at := slices.IndexFunc(all, func(o *Object) bool { return o.GVK.Kind == kind && o.Name == s.expand(name) })
	if at < 0 {
		s.T.Fatalf("no %s %s among %v", kind, name, all)
	}
	return all[at]
}

// WaitReady waits for each managed resource.
func (all Objects) WaitReady() {
	for _, o := range all.Managed() {
		o.scope.T.Helper()
		o.WaitReady()
	}
}

// DeleteAndWait deletes all the managed resources at once, and waits until they are gone.
func (all Objects) DeleteAndWait() {
	for _, o := range all.Managed() {
		o.scope.T.Helper()
		o.Delete()
	}
	for _, o := range all.Managed() {
		o.WaitGone()
	}
}

// WaitPolls waits for n more polls of each managed resource that find nothing to do.
// A reconcile that fails, waits or starts an operation is none.
func (all Objects) WaitPolls(n int) {
	all[0].scope.T.Helper()
	all.waitLogged(n, "The poll found nothing to do")
}

// WaitUpjetReconciles is for a provider of upjet's, which does not log its polls. It waits
// for n more reconciles of each managed resource in which Crossplane was asked for no
// change. Those that wait for an operation count too.
func (all Objects) WaitUpjetReconciles(n int) {
	all[0].scope.T.Helper()
	all.waitLogged(n, "External resource is up to date")
}

func (all Objects) waitLogged(n int, message string) {
	pod := all[0].scope.Provider.Pod()
	start := len(pod.Log())
	for _, o := range all.Managed() {
		o.scope.T.Helper()
		uid := string(o.Get().GetUID())
		for seen := range n {
			o.WaitFor(fmt.Sprintf("%q in the log, %d of %d times", message, seen+1, n), func() bool {
				return len(linesWith(pod.logFrom(start), uid, message)) > seen
			})
		}
	}
}
