package state

import (
	"encoding/json"
	"time"
)

// Workspace is what a Workspace must know beyond its state.
type Workspace struct {
	// Used is set once there may be something to destroy.
	Used bool `json:"used,omitempty"`
	// Creating is set from the first apply until one has succeeded.
	Creating bool `json:"creating,omitempty"`
	// Unread is a digest of the backend and workspace of an apply, until its state has been read there.
	Unread string `json:"unread,omitempty"`
	// Unsaved is a state that no backend took. Only a record that is set aside has one.
	Unsaved json.RawMessage `json:"unsaved,omitempty"`
	// Run is the command that runs now, if it may take the state's lock.
	Run *Run `json:"run,omitempty"`
	// Dead has the runs that were cut short, until their locks and their creates are accounted for.
	Dead []Run `json:"dead,omitempty"`
	// Lost has the creates of such runs that are not in the state, until a person has looked.
	Lost []Create `json:"lost,omitempty"`
}

// Run is one command of the CLI. Its times are by the clock of its host.
type Run struct {
	Host    string    `json:"host"`
	Started time.Time `json:"started"`
	// Beat is renewed at each Interval while it runs.
	Beat     time.Time     `json:"beat"`
	Interval time.Duration `json:"interval"`
	// LockedBy is a time after which it took no lock.
	LockedBy time.Time `json:"lockedBy,omitzero"`
	Creates  []Create  `json:"creates,omitempty"`
}

// Took reports whether a lock, which says where and when it was taken, is this run's.
func (r Run) Took(host string, at time.Time) bool {
	end := r.LockedBy
	if end.IsZero() {
		// It died before it could store another beat.
		end = r.Beat.Add(2 * r.Interval)
	}
	return host == r.Host && !at.Before(r.Started) && !at.After(end)
}

// Create is a resource that a run was to create.
type Create struct {
	Address string `json:"address"`
	// Replaces is set if the state had an object at the address, whose ID was OldID.
	Replaces bool   `json:"replaces,omitempty"`
	OldID    string `json:"oldID,omitempty"`
	Begun    bool   `json:"begun,omitempty"`
	// ID is known if the create finished.
	ID string `json:"id,omitempty"`
}
