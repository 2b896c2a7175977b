package annotation

import (
	"cmp"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/planewright/planewright/pkg/internal/record"
)

// Annotations that the controller sets.
const (
	// recordName names the record's Secret, and so marks the object as ours.
	recordName = "planewright.io/record"
	// uid differs from the UID of an object that came from a backup.
	uid = "planewright.io/uid"
	// restored holds the UID of an object that was found to come from a backup.
	restored = "planewright.io/restored"
	// attempt holds the token of the last create and, after a slash, the key that was proven absent before it.
	attempt = "planewright.io/create-attempt"
	// retired holds the external name of the object that a replacement has yet to delete.
	retired = "planewright.io/retired"
)

// restoreWindow is how long after an object that its record may still arrive from a backup.
const restoreWindow = time.Hour

// Marks reads and writes the annotations that the controller sets on a resource.
type Marks struct {
	Object metav1.Object
	// RecordName is the name of the resource's record, and RecordStored is set if the cluster has it.
	RecordName   string
	RecordStored bool
}

// Get returns an annotation.
func (m Marks) Get(name string) string { return m.Object.GetAnnotations()[name] }

// Time returns an annotation that is a time, or zero.
func (m Marks) Time(name string) time.Time {
	t, _ := time.Parse(time.RFC3339, m.Get(name))
	return t
}

// set removes an annotation that is to be empty.
func (m Marks) set(name, value string) {
	all := m.Object.GetAnnotations()
	if all == nil {
		all = map[string]string{}
	}
	if all[name] = value; value == "" {
		delete(all, name)
	}
	m.Object.SetAnnotations(all)
}

// Ours reports whether this controller has had a record for the object. A copy of the manifest under another name does not count.
func (m Marks) Ours() bool { return m.Get(recordName) == m.RecordName }

// Marked reports whether this controller has written to the object, or to the one that it was copied from.
func (m Marks) Marked() bool { return m.Get(recordName) != "" }

// MarkedUID returns the UID that the object had when the controller last wrote to it.
func (m Marks) MarkedUID() types.UID { return types.UID(m.Get(uid)) }

// Attempt returns the token of the last create, and the key that was proven absent before it.
func (m Marks) Attempt() (token, provenAbsent string) {
	if m.Ours() {
		token, provenAbsent, _ = strings.Cut(m.Get(attempt), "/")
	}
	return token, provenAbsent
}

// Retired returns the name of the object that a replacement had yet to delete, if any.
func (m Marks) Retired() string {
	if !m.Ours() {
		return ""
	}
	return m.Get(retired)
}

// IsReplacing reports whether a resource has an old object that a replacement has yet to delete.
func IsReplacing(object metav1.Object) bool { return object.GetAnnotations()[retired] != "" }

// AnnounceRetirement notes the object that the announced create is to replace.
func (m Marks) AnnounceRetirement(name string) { m.set(retired, name) }

// CreateIncomplete reports whether the last create was announced, and has no outcome.
func (m Marks) CreateIncomplete() bool {
	pending := m.Time(CreatePending)
	return pending.After(m.Time(CreateSucceeded)) && pending.After(m.Time(CreateFailed))
}

// LastCreateFailed relies on each announcement removing the outcome of the create before.
func (m Marks) LastCreateFailed() bool {
	return !m.Time(CreateFailed).IsZero() && m.Time(CreateSucceeded).IsZero()
}

// Restoring reports whether the object has just come from a backup, of which more may follow.
func (m Marks) Restoring() bool {
	own := string(m.Object.GetUID())
	return m.Ours() && (m.Get(uid) != own || m.Get(restored) == own) && time.Since(m.Object.GetCreationTimestamp().Time) < restoreWindow
}

// WasRestored is Restoring at any time since.
func (m Marks) WasRestored() bool { return m.Get(restored) != "" || m.Restoring() }

// AwaitsRecord reports whether the object came from a backup whose record may follow. A record of ours would keep that one out.
func (m Marks) AwaitsRecord() bool {
	return !m.RecordStored && m.Restoring() && m.Get(uid) != string(m.Object.GetUID())
}

// Announce notes a create that is about to begin.
func (m Marks) Announce(token, provenAbsent string) {
	// The outcomes count whole seconds, so an old one could make the new create look finished.
	m.set(CreateSucceeded, "")
	m.set(CreateFailed, "")
	m.set(recordName, m.RecordName)
	m.set(uid, string(m.Object.GetUID()))
	m.set(attempt, strings.TrimSuffix(token+"/"+provenAbsent, "/"))
}

// Mirror makes the annotations say what the record does.
func (m Marks) Mirror(r *record.Record) {
	if m.Restoring() {
		m.set(restored, string(m.Object.GetUID()))
	}
	// With the record's name and no UID, an adopted resource would look restored.
	if !m.AwaitsRecord() {
		m.set(uid, string(m.Object.GetUID()))
	}
	m.set(recordName, m.RecordName)
	if r.State != nil && !r.IsNewName(m.Get(ExternalName)) && !m.IsStale(r) {
		m.set(ExternalName, r.ExternalName)
	}
	m.set(retired, cmp.Or(r.Retired, &record.Record{}).ExternalName)
	m.mirrorTrace(r)
	foundAfterAll := r.State != nil && m.LastCreateFailed()
	if (!m.CreateIncomplete() && !foundAfterAll) || (r.Intent != nil && r.Intent.Phase() != record.Refused) {
		return
	}
	outcome := CreateFailed
	if r.State != nil {
		outcome = CreateSucceeded
	}
	m.set(outcome, m.OutcomeAt(time.Now()))
}

// OutcomeAt returns the time to give for the outcome of a create. The clock of the pod that announced it may be ahead of ours.
func (m Marks) OutcomeAt(at time.Time) string {
	if pending := m.Time(CreatePending); pending.After(at) {
		at = pending
	}
	return at.Format(time.RFC3339)
}
