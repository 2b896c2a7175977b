package annotation

import (
	"encoding/json"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/record"
)

// trace holds a Trace as JSON.
const trace = "planewright.io/object"

// Trace is what it takes to find a resource's object again without its record.
type Trace struct {
	Name string `json:"name,omitempty"`
	ownership.Title
	Superseded []string          `json:"superseded,omitempty"`
	Naming     map[string]string `json:"naming,omitempty"`
}

// TraceOf returns a resource's trace, which is zero if it has none or a damaged one.
func TraceOf(object metav1.Object) (t Trace) {
	if json.Unmarshal([]byte(object.GetAnnotations()[trace]), &t) != nil {
		return Trace{}
	}
	t.Managing = false
	return t
}

// CurrentName returns a resource's external name, unless the controller has superseded that, and then the new one.
func CurrentName(object metav1.Object) string {
	name := object.GetAnnotations()[ExternalName]
	if t := TraceOf(object); slices.Contains(t.Superseded, name) {
		return t.Name
	}
	return name
}

// IsStale reports whether someone has put back an external name that the controller had replaced.
func (m Marks) IsStale(r *record.Record) bool {
	// The trace changes in the same write as the external name.
	return slices.Contains(r.Superseded, m.Get(ExternalName)) && TraceOf(m.Object).Name == r.ExternalName
}

// Fits reports whether a record is the resource's, and not that of an earlier one of its name.
func (m Marks) Fits(r *record.Record) bool {
	token, _ := m.Attempt()
	return r.AppliesTo(m.Object.GetUID(), m.Get(ExternalName), token) && !m.OfAnotherCreate(r)
}

// OfAnotherCreate reports whether a namesake's record has other values than the resource, for a kind whose name identifies nothing.
func (m Marks) OfAnotherCreate(r *record.Record) bool {
	if r.UID == m.Object.GetUID() || r.Title.By == "" || r.Title.Key != "" {
		return false
	}
	t := TraceOf(m.Object)
	return t.By != "" && !t.Since.Equal(r.Title.Since)
}

// mirrorTrace leaves the last trace in place between the two halves of a replacement.
func (m Marks) mirrorTrace(r *record.Record) {
	if r.Title.By == "" {
		return
	}
	t := Trace{Name: r.ExternalName, Title: r.Title, Superseded: r.Superseded, Naming: r.Naming}
	t.Key, t.Server, t.Arguments, t.Managing = "", "", nil, false
	text, _ := json.Marshal(t) //nolint:errchkjson // Its raw parts were marshalled by us.
	m.set(trace, string(text))
}
