package record

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"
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
	// Rescued names the Secret of such a record, until its state is in the backend or is left to a person.
	Rescued string `json:"rescued,omitempty"`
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

// OfWorkspace returns the record that a Workspace goes on from. stored may be nil. It is taken
// whatever its UID, since it is about the state, which goes by the Workspace's name.
func OfWorkspace(stored *Record, uid types.UID) Record {
	r := *cmp.Or(stored, &Record{})
	r.BelongTo(uid)
	r.Workspace = cmp.Or(r.Workspace, &Workspace{})
	return r
}

// Use notes that there may be something to destroy.
func (w *Workspace) Use() { w.Used = true }

// BeginApply comes before an apply, which will leave its state at the place.
func (w *Workspace) BeginApply(creates bool, place string) {
	w.Used, w.Creating, w.Unread = true, creates, place
}

// Rescue notes the Secret that has a state which the backend refused.
func (w *Workspace) Rescue(secret string) { w.Rescued = secret }

// ForgetRescued follows the push of that state, or the end of trying.
func (w *Workspace) ForgetRescued() { w.Rescued = "" }

// Converge notes a plan without changes.
func (w *Workspace) Converge() { w.Creating = false }

// BeginRun comes before a command that may take the state's lock. creates are sorted by address.
func (w *Workspace) BeginRun(host string, now time.Time, interval time.Duration, creates []Create) {
	w.Run = &Run{Host: host, Started: now, Beat: now, Interval: interval, Creates: creates}
}

// Beating returns a copy of a Workspace's record with a new sign of life, which later progress does not change.
func Beating(r Record, now time.Time) Record {
	if r.Workspace = new(*r.Workspace); r.Workspace.Run != nil {
		run := *r.Workspace.Run
		run.Beat, run.Creates, r.Workspace.Run = now, slices.Clone(run.Creates), &run
	}
	return r
}

// Progress notes a step of the run, which shows that it has the lock, and reports whether that is news.
func (w *Workspace) Progress(address string, creates bool, id string, now time.Time) bool {
	run := w.Run
	at, planned := slices.BinarySearchFunc(run.Creates, address, func(c Create, address string) int { return strings.Compare(c.Address, address) })
	if planned && creates {
		run.Creates[at].Begun, run.Creates[at].ID = true, id
	} else if !run.LockedBy.IsZero() {
		return false
	}
	run.LockedBy = cmp.Or(run.LockedBy, now)
	return true
}

// EndRun ends a run whose whole output was read, so that the creates which it did not mention were never begun.
func (w *Workspace) EndRun(cutShort bool, now time.Time) {
	run := *w.Run
	if w.Run = nil; cutShort {
		run.Creates = slices.DeleteFunc(run.Creates, func(c Create) bool { return !c.Begun })
		run.LockedBy = cmp.Or(run.LockedBy, now)
		w.Dead = append(w.Dead, run)
	}
}

// GiveUpRun ends the run of a process that has gone silent.
func (w *Workspace) GiveUpRun() { w.Dead, w.Run = append(w.Dead, *w.Run), nil }

// ReadState takes the IDs in the state, by address, and notes the creates of dead runs that it lacks.
// The CLI stores its state only now and then, so that may be true even of one that finished.
func (w *Workspace) ReadState(ids map[string]string, mask func(string) string) {
	for _, run := range w.Dead {
		for _, c := range run.Creates {
			id, stored := ids[c.Address]
			if stored && (!c.Replaces || id != c.OldID || (c.ID != "" && id == c.ID)) {
				continue
			}
			if c.ID = mask(c.ID); !slices.Contains(w.Lost, c) {
				w.Lost = append(w.Lost, c)
			}
		}
	}
	w.Dead, w.Unread = nil, ""
}

// ConfirmNoneLost takes a person's word that the lost creates left nothing.
func (w *Workspace) ConfirmNoneLost() { w.Lost = nil }
