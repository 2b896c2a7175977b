package store

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/pkg/internal/record"
)

func TestSetAsideKeepsTheBytesAndFreesTheSlot(t *testing.T) {
	c := newCluster(t)
	s := c.slot("a")
	c.put(s, []byte("garbage"))
	_, _, err := s.Load(t.Context())
	wantError(t, err, record.ErrCorrupt)

	aside, err := s.SetAside(t.Context())
	must(t, err)
	equal(t, "the copy", string(c.secret(aside).Data[dataKey]), "garbage")
	equal(t, "its label", c.secret(aside).Labels[Label], "set-aside")
	equal(t, "the name in the slot", c.nameIn(s.key()), "")
	must(t, s.Save(t.Context(), named("new")))
	equal(t, "the name after a save", c.nameIn(s.key()), "new")
}

func TestAFailedSetAsideLosesNothingAndCanBeRepeated(t *testing.T) {
	for _, verb := range []string{"get", "create", "delete"} {
		t.Run(verb, func(t *testing.T) {
			c := newCluster(t)
			s := c.saved("a", named("earlier"))
			c.failOnce(verb, errDown)
			_, err := s.SetAside(t.Context())
			wantError(t, err, errDown)
			equal(t, "the name in the slot", c.nameIn(s.key()), "earlier")

			_, changed, err := s.Load(t.Context())
			must(t, err)
			equal(t, "the slot takes the record for news", changed, true)
			aside, err := s.SetAside(t.Context())
			must(t, err)
			equal(t, "the name in the copy", c.nameIn(aside), "earlier")
			var all corev1.SecretList
			must(t, c.direct.List(t.Context(), &all))
			equal(t, "Secrets", len(all.Items), 1)
		})
	}
}

func TestSaveAsideGivesEachRecordASecretAndLeavesTheSlot(t *testing.T) {
	c := newCluster(t)
	s := c.saved("a", named("theirs"))
	for _, name := range []string{"one", "two", "one"} {
		aside, err := s.SaveAside(t.Context(), named(name))
		must(t, err)
		equal(t, "the name in the copy", c.nameIn(aside), name)
		equal(t, "its label", c.secret(aside).Labels[Label], "set-aside")
	}
	equal(t, "the name in the slot", c.nameIn(s.key()), "theirs")

	c.failOnce("create", errDown)
	_, err := s.SaveAside(t.Context(), named("three"))
	wantError(t, err, errDown)
}
