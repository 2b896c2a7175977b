package controller

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/zclconf/go-cty/cty"
	"k8s.io/apimachinery/pkg/types"

	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/providerconfig"
	"github.com/planewright/planewright/pkg/internal/state"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/plugin"
)

// memory is what the controller keeps of one resource between passes. Losing it
// costs time, never an object.
type memory struct {
	uid types.UID
	// operation owns the ledger until it has finished.
	operation *outcome
	ledger

	settings *providerconfig.Settings
	// validated is the last configuration that the provider accepted.
	validated digest
	said      said

	// calm is set while polls can be quiet, and stirred when the target of a reference has changed.
	calm    *calm
	stirred atomic.Bool

	// problems counts the passes in a row that had one.
	problems int
	failure  *failure
	loop     updateLoop
	// beat is the last heartbeat of a create that another process may be running.
	beat      int
	beatSince time.Time
	// announced is the token of a create that this process has announced and not started.
	announced string
	// unsent is the start of an intent whose write failed, and may have landed all the same.
	unsent time.Time
}

// ledger is the record, and what goes with it.
type ledger struct {
	slot *state.Slot
	// record is nil until it has been read. It is empty if there is none.
	record *state.Record
	// state is record.State decoded. It is absent until a pass has needed it.
	state lifecycle.State
	// memo belongs to state.
	memo plugin.Memo
	// refused is why the API server will not store the record.
	refused error

	// seen is set once a read has found the object.
	seen bool
	// gone is set once nothing is left to delete.
	gone bool
	// claimed is set while a claim of this process awaits its release.
	claimed bool
	// newObject is set until the connection Secret is rid of an earlier object's keys.
	newObject bool
	// shownIn is the version of the managed resource whose status shows the state.
	shownIn string
}

func (m *memory) busy() bool { return m.operation != nil && !m.operation.finished() }

// setState puts a state in the record.
func (l *ledger) setState(def *kinds.Definition, st lifecycle.State) error {
	if l.state.Same(st) {
		return nil
	}
	stored, err := lifecycle.Store(def.Schema, st)
	if err != nil {
		return err
	}
	l.state, l.record.State, l.shownIn, l.memo = st, stored, "", plugin.Memo{}
	return nil
}

// rename notes the object's new external name. annotated is what the annotation says so far.
func (l *ledger) rename(name, annotated string) {
	if name != l.record.ExternalName {
		l.record.ExternalName, l.record.PreviousName = name, annotated
	}
}

func same(a, b cty.Value) bool {
	if a.IsNull() || b.IsNull() {
		return a.IsNull() && b.IsNull()
	}
	return a.RawEquals(b)
}

// failure is the last of a run of failed operations.
type failure struct {
	err     error
	count   int
	retryAt time.Time
	// inputs is what the operation was given. With others, it is tried again at once.
	inputs digest
}

// said holds the warnings of one generation, so that each becomes one event.
type said struct {
	sync.Mutex
	generation int64
	messages   map[string]bool
}

// maxWarnings bounds the warnings of a provider that words each one differently.
const maxWarnings = 20

func (s *said) first(generation int64, message string) bool {
	s.Lock()
	defer s.Unlock()
	if s.messages == nil || s.generation != generation {
		s.generation, s.messages = generation, map[string]bool{}
	}
	if s.messages[message] || len(s.messages) >= maxWarnings {
		return false
	}
	s.messages[message] = true
	return true
}
