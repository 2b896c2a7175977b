package harness

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/planewright/planewright/internal/testbed"
)

const unknown = `"(known after apply)"`

// PlanAndApply plans a manifest, applies it, deletes the live resources that match prune and are not in it, and fails
// the test unless the controller does just what the plan said. The provider must be the test's own, and poll seldom.
func (s *Scope) PlanAndApply(manifest string, live Objects, prune string) (Plan, Objects) {
	s.T.Helper()
	plan := s.Plan(manifest, "--prune", prune)
	if plan.Code == 1 {
		s.T.Fatalf("the plan failed: %s\n%s", plan.Stderr, manifest)
	}
	before := map[string]any{}
	for _, o := range live.Managed() {
		before[o.String()] = valueOf(o, "status.atProvider")
	}
	pod := s.Provider.Pod()
	start := len(pod.Log())
	applied := s.ApplyAll(manifest)
	selector, err := labels.Parse(prune)
	testbed.Must(s.T, err)
	all, gone := applied.Managed(), Objects{}
	for _, o := range live.Managed() {
		if slices.ContainsFunc(all, func(other *Object) bool { return other.String() == o.String() }) {
			continue
		}
		if selector.Matches(labels.Set(o.Get().GetLabels())) {
			gone = append(gone, o)
		} else {
			all = append(all, o)
		}
	}
	gone.DeleteAndWait()
	all.comeToRest()

	done := operationsIn(pod.logFrom(start))
	var faults []string
	for _, o := range slices.Concat(all, gone) {
		change := PlannedChange{Action: "none"}
		if i := slices.IndexFunc(plan.Changes, func(c PlannedChange) bool { return c.Kind == o.GVK.Kind && c.Name == o.Name }); i >= 0 {
			change = plan.Changes[i]
		}
		for _, fault := range change.breaches(done[o.GVK.GroupKind().String()+" "+o.ObjectKey.String()], before[o.String()], valueOf(o, "status.atProvider")) {
			faults = append(faults, fmt.Sprintf("%s: %s\n%s", o, fault, o.Describe()))
		}
	}
	if len(faults) > 0 {
		s.T.Fatalf("%s\nThe plan:\n%s", strings.Join(faults, "\n"), strings.Join(plan.Lines(), "\n"))
	}
	return plan, all
}

// comeToRest reconciles all until a whole round starts no operation, and none is running.
func (all Objects) comeToRest() {
	s := all[0].scope
	s.T.Helper()
	count := func(what string) int { return strings.Count(s.Provider.Pod().Log(), "An operation has "+what) }
	s.WaitFor("all to come to rest", func() bool {
		started, token := count("started"), uniqueName("request")
		idle := started == count("succeeded")+count("failed")
		for _, o := range all {
			o.Annotate("crossplane.io/reconcile-requested-at", token)
		}
		for _, o := range all {
			o.WaitField("status.lastHandledReconcileAt", token)
			pending := o.Condition("PendingChange")
			idle = idle && (pending.Status != "True" || pending.Reason != "Applying")
		}
		return idle && count("started") == started
	})
}

// operationsIn returns the operations that have succeeded, by kind and resource.
func operationsIn(log string) map[string][]string {
	done := map[string][]string{}
	for _, line := range linesWith(log, "An operation has succeeded") {
		var entry struct{ Kind, Resource, Operation string }
		_ = json.Unmarshal([]byte(line), &entry) // What is missing fails the comparison.
		done[entry.Kind+" "+entry.Resource] = append(done[entry.Kind+" "+entry.Resource], entry.Operation)
	}
	return done
}

// operations has what each action may come to. The manifests arrive one by one, so a reference may need an update of its own.
var operations = map[string]*regexp.Regexp{
	"none": regexp.MustCompile(`^$`), "orphan": regexp.MustCompile(`^$`), "adopt": regexp.MustCompile(`^$`), "delete": regexp.MustCompile(`^delete$`),
	"create": regexp.MustCompile(`^create( update)*$`), "update": regexp.MustCompile(`^update( update)*$`),
	"replace": regexp.MustCompile(`^(update )*(delete create|create delete)( update)*$`),
}

// breaches compares a change with the operations of its resource, and with the status before and after them.
func (c PlannedChange) breaches(done []string, before, after any) (faults []string) {
	action := c.Action
	if action == "adopt" && len(c.Fields) > 0 {
		action = "update"
	}
	// As in Terraform, a value that was unknown may turn out to be the old one.
	isUncertain := c.Action != "create" && len(c.Fields) > 0 && !slices.ContainsFunc(c.Fields, func(f PlannedField) bool { return !strings.Contains(string(f.New), unknown) })
	if c.Held != "" || (isUncertain && len(done) == 0) {
		action = "none"
	}
	if !operations[action].MatchString(strings.Join(done, " ")) {
		faults = append(faults, fmt.Sprintf("the plan said %s (held: %q), and the controller did %q", c.Action, c.Held, done))
	}
	if c.Held != "" || after == nil {
		return faults
	}
	planned := map[string]bool{}
	for _, f := range c.Fields {
		path := strings.TrimPrefix(strings.TrimPrefix(f.Path, "spec.forProvider."), "status.atProvider.")
		planned[path[:strings.IndexAny(path+".", ".[")]] = true
		if strings.Contains(path, "SecretRef") || strings.HasPrefix(path, "timeouts") {
			// The status has neither.
			continue
		}
		if got := at(after, path); !isAsShown(f.New, got) {
			faults = append(faults, fmt.Sprintf("%s was to become %s, and is %v", path, f.New, got))
		}
		if got := at(before, path); action == "update" && c.Action != "adopt" && f.Cause == "edit" && !isAsShown(f.Old, got) {
			faults = append(faults, fmt.Sprintf("%s was said to be %s, and was %v", path, f.Old, got))
		}
	}
	if shown, _ := after.(map[string]any); c.Action == "update" || c.Action == "none" {
		for _, name := range slices.Sorted(maps.Keys(shown)) {
			if old := at(before, name); !planned[name] && before != nil && !isBlank(old) && !reflect.DeepEqual(old, shown[name]) && len(done) > 0 {
				faults = append(faults, fmt.Sprintf("%s went from %v to %v, which the plan did not say", name, old, shown[name]))
			}
		}
	}
	return faults
}

func at(object any, path string) any {
	fields, _ := object.(map[string]any)
	value, _ := fieldpath.Pave(fields).GetValue(path)
	return value
}

func isAsShown(shown json.RawMessage, got any) bool {
	var want, plain any
	text, _ := json.Marshal(got) // It came from JSON.
	_, _ = json.Unmarshal(shown, &want), json.Unmarshal(text, &plain)
	return matches(want, plain)
}

// matches lets an unknown value be any, and takes all the ways of saying nothing for one.
func matches(want, got any) bool {
	switch want := want.(type) {
	case map[string]any:
		entries, _ := got.(map[string]any)
		for name := range entries {
			if !matches(want[name], entries[name]) {
				return false
			}
		}
		for name := range want {
			if !matches(want[name], entries[name]) {
				return false
			}
		}
		return true
	case []any:
		items, _ := got.([]any)
		return len(items) == len(want) && !slices.ContainsFunc(want, func(wanted any) bool {
			return !slices.ContainsFunc(items, func(item any) bool { return matches(wanted, item) })
		})
	case string:
		var wantJSON, gotJSON map[string]any
		// A cloud respells a policy.
		isPolicy := json.Unmarshal([]byte(want), &wantJSON) == nil && json.Unmarshal([]byte(fmt.Sprint(got)), &gotJSON) == nil
		if isPolicy || `"`+want+`"` == unknown || want == "known-after-apply" || want == "(sensitive)" {
			return true
		}
	}
	return reflect.DeepEqual(want, got) || (isBlank(want) && isBlank(got))
}

func isBlank(value any) bool {
	return slices.Contains([]string{"<nil>", "", "[]", "map[]", "0", "false"}, fmt.Sprint(value))
}
