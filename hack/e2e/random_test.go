package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/testbed/harness"
)

func TestRandomValuesSurviveAKill(t *testing.T) {
	t.Parallel()
	s := harness.NewReal(t, "random", harness.Options{Own: true})
	s.Configure(nil)
	all := append(s.ApplyAll(`
{kind: Pet, metadata: {name: pet}, spec: {forProvider: {length: 3, prefix: my}}}
---
kind: Password
metadata: {name: password}
spec:
  forProvider: {length: 24}
  writeConnectionSecretToRef: {name: namespaced}
`), s.AtClusterScope().ApplyAll(`
{kind: Pet, metadata: {name: $NS}, spec: {forProvider: {length: 3, prefix: my}}}
---
kind: Password
metadata: {name: $NS}
spec:
  forProvider: {length: 24}
  writeConnectionSecretToRef: {namespace: $NS, name: cluster}
`)...)
	pets := harness.Objects{all.Find("Pet", "pet"), all.Find("Pet", "$NS")}
	passwords := harness.Objects{all.Find("Password", "password"), all.Find("Password", "$NS")}
	requireEqual(t, "the namespaced group", pets[0].GVK.Group, "random.m.planewright.io")
	requireEqual(t, "the cluster-scoped group", pets[1].GVK.Group, "random.planewright.io")
	all.WaitReady()

	var names, secrets []string
	for i, pet := range pets {
		name, secret := pet.Field("status.atProvider.id"), passwords[i].WaitConnection("attribute.result")
		if !regexp.MustCompile(`^my(-[a-z]+){3}$`).MatchString(name) {
			t.Fatalf("%s is called %q, want the prefix and three words", pet, name)
		}
		requireEqual(t, "the length of the password", len(secret), 24)
		names, secrets = append(names, name), append(secrets, secret)
	}
	s.RequireHidden(secrets...)
	requireEqual(t, "records", len(s.Records()), 4)

	// Without its Secret, a password can only come back from the record.
	s.Provider.Pod().Kill()
	s.Object("Secret", "cluster").Delete()
	s.Provider.Start(t)
	all.WaitPolls(2)
	all.WaitReady()
	for i, pet := range pets {
		requireEqual(t, fmt.Sprint("the ID of ", pet), pet.Field("status.atProvider.id"), names[i])
		requireEqual(t, fmt.Sprint("the external name of ", pet), pet.ExternalName(), names[i])
		requireEqual(t, fmt.Sprint("the value of ", passwords[i]), passwords[i].Connection()["attribute.result"], secrets[i])
	}
	s.RequireHidden(secrets...)

	all.DeleteAndWait()
	requireEqual(t, "records after deletion", len(s.Records()), 0)
}

func TestAReplacementNeedsNoUpdatePolicy(t *testing.T) {
	t.Parallel()
	s := harness.NewReal(t, "random", harness.Options{})
	s.Configure(nil)
	pet := s.Apply(`
kind: Pet
metadata: {name: pet, annotations: {planewright.io/allow-replace: "true"}}
spec: {managementPolicies: [Observe, Create, Delete], forProvider: {length: 2}}`)
	pet.WaitReady()
	words := func() int { return len(strings.Split(pet.ExternalName(), "-")) }
	requireEqual(t, "the words of the first name", words(), 2)

	pet.Patch("{spec: {forProvider: {length: 4}}}")
	pet.WaitFor("an external name of four words", func() bool { return words() == 4 })
	pet.WaitCondition("PendingChange", "False")
	pet.WaitReady()
	requireEqual(t, "the ID", pet.Field("status.atProvider.id"), pet.ExternalName())
}
