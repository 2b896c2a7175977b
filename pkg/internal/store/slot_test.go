package store

import (
	"errors"
	"testing"

	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/planewright/planewright/pkg/internal/record"
)

func TestARecordIsStoredInALabelledSecretWithNoOwner(t *testing.T) {
	c := newCluster(t)
	secret := c.secret(c.saved("a", named("one")).key())
	equal(t, "namespace", secret.Namespace, "records")
	equal(t, "labels", secret.Labels, map[string]string{"planewright.io/record": "true"})
	equal(t, "annotations", secret.Annotations, map[string]string{"planewright.io/resource": "Bucket.example.org/team/a"})
	equal(t, "type", secret.Type, "planewright.io/record")
	equal(t, "owners", len(secret.OwnerReferences), 0)
	r, err := record.Decode(secret.Data["record.json.gz"])
	must(t, err)
	equal(t, "the external name", r.ExternalName, "one")
}

func TestASlotTellsWhatOthersHaveChanged(t *testing.T) {
	c := newCluster(t)
	s := c.slot("a")
	expect := func(when, wantName string, wantChanged bool) {
		t.Helper()
		equal(t, "MayHaveChanged "+when, s.MayHaveChanged(t.Context()), wantChanged)
		r, changed, err := s.Load(t.Context())
		must(t, err)
		equal(t, "changed "+when, changed, wantChanged)
		equal(t, "Stored "+when, s.Stored(), wantName != "")
		if equal(t, "there is a record "+when, r != nil, wantName != ""); r != nil {
			equal(t, "the name "+when, r.ExternalName, wantName)
		}
	}
	expect("at first", "", false)
	must(t, s.Save(t.Context(), named("ours")))
	expect("after our write", "ours", false)
	other := c.saved("a", named("theirs"))
	expect("after another's write", "theirs", true)
	expect("once that was read", "theirs", false)
	must(t, other.Delete(t.Context()))
	expect("after another's delete", "", true)
}

func TestAFailedReadNeverMeansNoRecord(t *testing.T) {
	c := newCluster(t)
	c.failOnce("get", errDown)
	_, _, err := c.slot("a").Load(t.Context())
	wantError(t, err, errDown)
	c.failOnce("get", errDown)
	equal(t, "it may have changed", c.slot("a").MayHaveChanged(t.Context()), true)
}

func TestAnUnchangedRecordIsNotWritten(t *testing.T) {
	c := newCluster(t)
	writer, reader := c.saved("a", named("one")), c.slot("a")
	_, _, err := reader.Load(t.Context())
	must(t, err)
	c.failOnce("update", errDown)
	must(t, writer.Save(t.Context(), named("one")))
	must(t, reader.Save(t.Context(), named("one")))

	wantError(t, writer.Save(t.Context(), named("two")), errDown)
	must(t, writer.Save(t.Context(), named("two")))
	equal(t, "the name after the retry", c.nameIn(writer.key()), "two")
}

func TestSaveConflictsWithWhatTheSlotHasNotRead(t *testing.T) {
	c := newCluster(t)
	slots := map[string]*Slot{"a create": c.slot("a"), "an update": c.saved("a", named("one"))}
	c.saved("a", named("theirs"))
	for name, s := range slots {
		equal(t, name+" conflicts", kerrors.IsConflict(s.Save(t.Context(), named("ours"))), true)
		equal(t, "the name after "+name, c.nameIn(s.key()), "theirs")
	}
}

func TestSaveBringsBackADeletedRecord(t *testing.T) {
	c := newCluster(t)
	s := c.saved("a", named("one"))
	must(t, c.direct.Delete(t.Context(), c.secret(s.key())))
	must(t, s.Save(t.Context(), named("two")))
	equal(t, "the name", c.nameIn(s.key()), "two")
}

func TestOnlyAWriteThatNoRetryMendsIsRefused(t *testing.T) {
	for answer, refused := range map[error]bool{
		kerrors.NewInvalid(schema.GroupKind{Kind: "Secret"}, "a", nil):             true,
		kerrors.NewForbidden(corev1.Resource("secrets"), "a", errors.New("quota")): false,
		kerrors.NewRequestEntityTooLargeError("limit"):                             true,
		kerrors.NewBadRequest("a webhook denied it"):                               true,
		kerrors.NewNotFound(corev1.Resource("namespaces"), "records"):              true,
		kerrors.NewTooManyRequests("later", 1):                                     false,
		kerrors.NewTimeoutError("slow", 1):                                         false,
		errDown:                                                                    false,
	} {
		c := newCluster(t)
		c.failOnce("create", answer)
		s := c.slot("a")
		err := s.Save(t.Context(), named("one"))
		wantError(t, err, answer)
		equal(t, "refused after "+answer.Error(), errors.Is(err, ErrRefused), refused)
		equal(t, "forbidden after "+answer.Error(), errors.Is(err, ErrForbidden), kerrors.IsForbidden(answer))
		equal(t, "stored", s.Stored(), false)
	}
}

func TestOverwriteGetsPastAWriteWhoseReplyWasLost(t *testing.T) {
	for _, verb := range []string{"create", "update"} {
		for _, next := range []string{"lost", "later"} {
			t.Run(verb+" then "+next, func(t *testing.T) {
				c := newCluster(t)
				s := c.slot("a")
				if verb == "update" {
					s = c.saved("a", named("first"))
				}
				c.once(verb, func(send func() error) error { return errors.Join(send(), errDown) })
				isOurs := func(stored *record.Record) bool { return stored.ExternalName == "lost" }
				wantError(t, s.Overwrite(t.Context(), named("lost"), isOurs), errDown)
				must(t, s.Overwrite(t.Context(), named(next), isOurs))
				equal(t, "the name", c.nameIn(s.key()), next)
				equal(t, "the slot is behind", s.MayHaveChanged(t.Context()), false)
			})
		}
	}
}

func TestOverwriteLeavesARecordThatWasTakenOver(t *testing.T) {
	c := newCluster(t)
	s := c.saved("a", named("first"))
	c.saved("a", named("theirs"))
	wantError(t, s.Overwrite(t.Context(), named("ours"), func(*record.Record) bool { return false }), ErrTakenOver)
	equal(t, "a later Save conflicts", kerrors.IsConflict(s.Save(t.Context(), named("ours"))), true)

	c.failOnce("get", errDown)
	wantError(t, s.Overwrite(t.Context(), named("ours"), func(*record.Record) bool { return true }), errDown)
	equal(t, "the name", c.nameIn(s.key()), "theirs")
}

func TestOverwriteReplacesACorruptRecord(t *testing.T) {
	c := newCluster(t)
	s := c.saved("a", named("first"))
	c.put(s, []byte("garbage"))
	must(t, s.Overwrite(t.Context(), named("ours"), func(*record.Record) bool { return false }))
	equal(t, "the name", c.nameIn(s.key()), "ours")
}

func TestALaterFormatIsNeverReplaced(t *testing.T) {
	c := newCluster(t)
	for name, s := range map[string]*Slot{"a new slot": c.slot("a"), "a slot that had the record": c.saved("b", named("first"))} {
		c.put(s, laterFormat(t))
		_, _, err := s.Load(t.Context())
		wantError(t, err, record.ErrNewerFormat)
		equal(t, "Save conflicts for "+name, kerrors.IsConflict(s.Save(t.Context(), named("ours"))), true)
		wantError(t, s.Overwrite(t.Context(), named("ours"), func(*record.Record) bool { return true }), ErrTakenOver)
		equal(t, "Delete conflicts for "+name, kerrors.IsConflict(s.Delete(t.Context())), s.Stored())
		equal(t, "the record of "+name, c.secret(s.key()).Data[dataKey], laterFormat(t))
	}
}

func TestDeleteRemovesOnlyTheVersionThatTheSlotKnows(t *testing.T) {
	c := newCluster(t)
	unread, stale := c.slot("a"), c.saved("a", named("first"))
	current := c.saved("a", named("second"))
	must(t, unread.Delete(t.Context()))
	equal(t, "it is a conflict", kerrors.IsConflict(stale.Delete(t.Context())), true)
	equal(t, "the name", c.nameIn(current.key()), "second")

	must(t, current.Delete(t.Context()))
	equal(t, "the name after the delete", c.nameIn(current.key()), "")
	must(t, stale.Delete(t.Context()))
	equal(t, "either counts as stored", current.Stored() || stale.Stored(), false)

	must(t, current.Save(t.Context(), named("second")))
	equal(t, "the name when the same record is saved again", c.nameIn(current.key()), "second")
}
