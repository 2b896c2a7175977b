package engine

import (
	"context"

	"github.com/planewright/planewright/pkg/internal/values"
)

// defaultName is the name of an object whose manifest gives none. One that exists keeps
// the name that it has, which is not known until an external name has been imported.
func (s *subject) defaultName() string {
	r, state := s.record, s.known.State.Value
	switch isNew := r.IsNewName(s.name); {
	case r.State != nil && !isNew:
		if !s.known.State.Exists() {
			state, _ = decodeStored(s.kind.Schema.Body, r.State.Value) // The read reports a state that cannot be decoded.
		}
		return values.Text(state, s.finder.DefaultName())
	case s.name != "" && s.finder.IsNamedByID():
		return s.name
	case isNew:
		return ""
	default:
		return s.object.GetName()
	}
}

// followName reads the manifest again if the object that was located has changed the default name.
func (s *subject) followName(ctx context.Context) {
	if given := s.arguments.defaultName; given != nil && *given != s.defaultName() {
		s.readManifest(ctx, false)
	}
}
