package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/testbed/harness"
)

const (
	retryCreate = "planewright.io/retry-create"
	resultKey   = "attribute.result"
)

// newRandom makes the test parallel.
func newRandom(t *testing.T, o harness.Options) *harness.Scope {
	t.Helper()
	t.Parallel()
	s := harness.NewReal(t, "random", o)
	s.Configure(nil)
	return s
}

func neighbourOf(s *harness.Scope) *harness.Scope {
	other := s.Provider.NewScope(s.T)
	other.Configure(nil)
	return other
}

// applyPassword applies a Password of 24 characters. Its ID is always "none", and
// the random provider imports any ID as the password itself.
func applyPassword(s *harness.Scope, annotations string) *harness.Object {
	s.T.Helper()
	return s.Apply(fmt.Sprintf("{kind: Password, metadata: {name: password, annotations: {%s}}, spec: {forProvider: {length: 24}, writeConnectionSecretToRef: {name: password}}}", annotations))
}

// settledPassword returns what is published once there is nothing left to do.
func settledPassword(password *harness.Object) string {
	password.WaitReady()
	password.WaitPolls(1)
	return password.WaitConnection(resultKey)
}

func TestAPasswordSurvivesARestoreIntoAnotherNamespace(t *testing.T) {
	s := newRandom(t, harness.Options{})
	original := applyPassword(s, "")
	value := settledPassword(original)

	backup, other := s.LoseCluster(harness.Objects{original}), neighbourOf(s)
	other.Restore(backup.Connections)
	requireEqual(t, "the restored password", settledPassword(other.Restore(backup.Objects)[0]), value)
}

func TestAPasswordSurvivesARefusedRecordAndARestart(t *testing.T) {
	s := newRandom(t, killable)
	// The record is created with the note of the create, and updated with its result.
	refusal := s.Provider.API.Refuse(http.StatusForbidden, func(r harness.Request) bool {
		return r.IsWrite() && r.Verb != "create" && r.Resource == "secrets" && r.Namespace == s.Provider.Namespace
	})
	password := applyPassword(s, "")
	password.WaitCondition("Synced", "False", "refuses to store the record")
	value := password.WaitConnection(resultKey)
	requireEqual(t, "the length of the password", len(value), 24)

	s.Provider.Pod().Kill()
	refusal.Release()
	s.Provider.Start(t)
	requireEqual(t, "the password after the restart", settledPassword(password), value)
}

func TestTheIDOfAPasswordIsNeverPublished(t *testing.T) {
	t.Parallel()
	for name, apply := range map[string]func(s *harness.Scope, original *harness.Object) *harness.Object{
		"a copy": func(s *harness.Scope, original *harness.Object) *harness.Object { return s.Copy(original, nil) },
		"written by hand": func(s *harness.Scope, _ *harness.Object) *harness.Object {
			return applyPassword(s, externalName+": none")
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newRandom(t, harness.Options{})
			original := applyPassword(s, "")
			value := settledPassword(original)

			second := apply(neighbourOf(s), original)
			second.Reconcile(2)
			requireEqual(t, "what is published before an answer", second.Connection()[resultKey], "")
			second.WaitRefused(retryCreate)

			second.Annotate(retryCreate, "true")
			if fresh := settledPassword(second); len(fresh) != 24 || fresh == value {
				t.Fatalf("the second password is %q, want a new one", fresh)
			}
			requireEqual(t, "the original's password", settledPassword(original), value)
		})
	}
}

func TestAPasswordIsImportedFromItsValue(t *testing.T) {
	value := strings.Repeat("Ab3", 8)
	password := applyPassword(newRandom(t, harness.Options{}), externalName+": "+value)
	requireEqual(t, "the password", settledPassword(password), value)
}

func TestAStringSurvivesARestoreWithoutItsRecord(t *testing.T) {
	s := newRandom(t, harness.Options{})
	text := s.Apply("{kind: String, metadata: {name: text}, spec: {forProvider: {length: 12, special: false}}}")
	text.WaitReady()
	text.WaitPolls(1)
	value := text.Field("status.atProvider.result")
	requireEqual(t, "the length of the result", len(value), 12)

	s.Restore(s.LoseCluster(harness.Objects{text}).Objects)
	text.WaitReady()
	text.WaitPolls(1)
	requireEqual(t, "the restored result", text.Field("status.atProvider.result"), value)
}

// Random bytes have no ID, and so no external name.
func TestBytesSurviveARestoreWithoutTheirRecord(t *testing.T) {
	s := newRandom(t, harness.Options{})
	key := s.Apply("{kind: Bytes, metadata: {name: key}, spec: {forProvider: {length: 16}, writeConnectionSecretToRef: {name: key}}}")
	key.WaitReady()
	key.WaitPolls(1)
	value := key.WaitConnection("attribute.hex")

	backup := s.LoseCluster(harness.Objects{key})
	s.Restore(backup.Connections)
	s.Restore(backup.Objects)
	key.WaitReady()
	key.WaitPolls(1)
	requireEqual(t, "the restored bytes", key.WaitConnection("attribute.hex"), value)
}
