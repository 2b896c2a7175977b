package annotation_test

import (
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/record"
)

// These names are in backups, so they are written out.
const (
	recordName = "planewright.io/record"
	uid        = "planewright.io/uid"
	restored   = "planewright.io/restored"
	attempt    = "planewright.io/create-attempt"

	past, future = "2020-01-02T03:04:05Z", "2999-01-02T03:04:05Z"
)

// marks are those of a resource that has just been made.
func marks(all annotations) annotation.Marks {
	return annotation.Marks{Object: &metav1.ObjectMeta{UID: "own", CreationTimestamp: metav1.Now(), Annotations: all}, RecordName: "record"}
}

func withState(name string) *record.Record {
	return &record.Record{ExternalName: name, PreviousName: "previous", State: &lifecycle.Stored{}}
}

func TestAnAdoptedResourceDoesNotLookRestored(t *testing.T) {
	m := marks(annotations{annotation.ExternalName: "logs"})
	for range 2 {
		m.Mirror(withState("logs"))
		equal(t, "the annotations", m.Object.GetAnnotations(), annotations{annotation.ExternalName: "logs", recordName: "record", uid: "own"})
		equal(t, "ours, restoring, awaits its record", []bool{m.Ours(), m.Restoring(), m.AwaitsRecord()}, []bool{true, false, false})
	}
}

func TestARestoredResourceAwaitsItsRecordAndStaysRestoredForAnHour(t *testing.T) {
	m := marks(annotations{recordName: "record", uid: "old"})
	m.Mirror(&record.Record{})
	equal(t, "the annotations without a record", m.Object.GetAnnotations(), annotations{recordName: "record", uid: "old", restored: "own"})
	equal(t, "restoring, awaits its record", []bool{m.Restoring(), m.AwaitsRecord()}, []bool{true, true})

	m.RecordStored = true
	m.Mirror(&record.Record{})
	equal(t, "the annotations with it", m.Object.GetAnnotations(), annotations{recordName: "record", uid: "own", restored: "own"})
	m.RecordStored = false
	equal(t, "restoring, awaits a record that it has had", []bool{m.Restoring(), m.AwaitsRecord()}, []bool{true, false})

	m.Object.SetCreationTimestamp(metav1.NewTime(time.Now().Add(-time.Hour)))
	equal(t, "restoring after an hour", m.Restoring(), false)
}

func TestARecordIsNotAwaitedForMoreThanAnHour(t *testing.T) {
	m := marks(annotations{recordName: "record", uid: "old"})
	m.Object.SetCreationTimestamp(metav1.NewTime(time.Now().Add(-time.Hour)))
	m.Mirror(&record.Record{})
	equal(t, "the annotations", m.Object.GetAnnotations(), annotations{recordName: "record", uid: "own"})
}

func TestACopyUnderAnotherNameInheritsNothing(t *testing.T) {
	m := marks(annotations{recordName: "another", uid: "old", attempt: "token/key"})
	token, key := m.Attempt()
	equal(t, "ours, restoring, token, key", []any{m.Ours(), m.Restoring(), token, key}, []any{false, false, "", ""})
}

func TestAnAnnouncementRemovesWhatWasSaidOfTheCreateBefore(t *testing.T) {
	for key, stored := range map[string]string{"key": "token/key", "": "token"} {
		m := marks(annotations{annotation.CreateSucceeded: past, annotation.CreateFailed: past, annotation.AllowReplace: "true"})
		m.Announce("token", key)
		equal(t, "the annotations", m.Object.GetAnnotations(), annotations{annotation.AllowReplace: "true", recordName: "record", uid: "own", attempt: stored})
		gotToken, gotKey := m.Attempt()
		equal(t, "token and key", []string{gotToken, gotKey}, []string{"token", key})
	}
}

func TestMirrorWritesTheExternalNameUnlessAPersonChoseAnother(t *testing.T) {
	for reason, c := range map[string]struct {
		annotated string
		record    *record.Record
		want      string
	}{
		"there is none yet":      {"", withState("logs"), "logs"},
		"it lags":                {"previous", withState("logs"), "logs"},
		"a person chose it":      {"chosen", withState("logs"), "chosen"},
		"the object has no name": {"previous", withState(""), ""},
		"there is no object":     {"", &record.Record{ExternalName: "logs"}, ""},
	} {
		m := marks(nil)
		if c.annotated != "" {
			meta.SetExternalName(m.Object, c.annotated)
		}
		m.Mirror(c.record)
		name, isSet := m.Object.GetAnnotations()[annotation.ExternalName]
		equal(t, reason, []any{name, isSet}, []any{c.want, c.want != ""})
	}
}

func TestMirrorGivesACreateTheOutcomeThatTheRecordKnows(t *testing.T) {
	ended := func(refused bool) *record.Record {
		return &record.Record{Intent: &record.Intent{Ended: time.Now(), Refused: refused}}
	}
	// An announcement from a clock that is ahead must not outlast its outcome.
	for _, announced := range []string{past, future} {
		for reason, c := range map[string]struct {
			record                          *record.Record
			hadFailed                       bool
			incomplete, succeeded, isFailed bool
		}{
			"it runs":                      {record: &record.Record{Intent: &record.Intent{}}, incomplete: true},
			"its outcome is unknown":       {record: ended(false), incomplete: true},
			"it was refused":               {record: ended(true), isFailed: true},
			"it made nothing":              {record: &record.Record{}, isFailed: true},
			"it made the object":           {record: withState("logs"), succeeded: true},
			"its object was found at last": {record: withState("logs"), hadFailed: true, succeeded: true},
		} {
			m := marks(annotations{annotation.CreatePending: announced})
			if c.hadFailed {
				m.Object.GetAnnotations()[annotation.CreateFailed] = announced
			}
			m.Mirror(c.record)
			equal(t, reason+", announced at "+announced,
				[]bool{m.CreateIncomplete(), m.Get(annotation.CreateSucceeded) != "", m.LastCreateFailed()}, []bool{c.incomplete, c.succeeded, c.isFailed})
		}
	}
}

func TestMirrorKeepsTheTimeOfAnOutcome(t *testing.T) {
	m := marks(annotations{annotation.CreatePending: past, annotation.CreateSucceeded: past})
	m.Mirror(withState("logs"))
	equal(t, "the time", m.Get(annotation.CreateSucceeded), past)
}

func TestAnOutcomeIsNeverBeforeItsAnnouncement(t *testing.T) {
	at := time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	for announced, want := range map[string]string{"": "2026-01-02T03:04:05Z", past: "2026-01-02T03:04:05Z", future: future} {
		equal(t, announced, marks(annotations{annotation.CreatePending: announced}).OutcomeAt(at), want)
	}
}
