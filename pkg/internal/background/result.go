package background

import "slices"

// Result names the outcome of an operation, for a person who may have to find its object.
type Result struct {
	Operation, Kind, Resource, ExternalName string
}

// Fields are the result's keys and values in the log.
func (r Result) Fields() []any {
	return []any{"operation", r.Operation, "kind", r.Kind, "resource", r.Resource, "externalName", r.ExternalName}
}

// Owe counts a result as unstored until settle is called.
func (r *Runner) Owe(result Result) (settle func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.unstored = append(r.unstored, &result)
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.unstored = slices.DeleteFunc(r.unstored, func(other *Result) bool { return other == &result })
	}
}

// Unstored lists the results that would be lost if the process ended now.
func (r *Runner) Unstored() (results []Result) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, result := range r.unstored {
		results = append(results, *result)
	}
	return results
}
