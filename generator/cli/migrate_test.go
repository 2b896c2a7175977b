package cli

import (
	"strings"
	"testing"

	"github.com/planewright/planewright/generator/internal/apidiff"
)

func TestOnlyWhatCrossplaneV2RemovedMayBreakInAMigration(t *testing.T) {
	var changes []apidiff.Change
	for _, crd := range []string{"a", "b", "c", "d"} {
		changes = append(changes, apidiff.Change{CRD: crd, Version: "v1", What: apidiff.FieldRemoved, Path: "spec.publishConnectionDetailsTo", Breaking: true})
	}
	const want = "The CRDs have 4 changes, 4 breaking:\n  a and 3 more: field removed: spec.publishConnectionDetailsTo (breaking), since Crossplane v2 has no external secret stores\n\n"
	var text strings.Builder
	if printDiff(&text, changes) || text.String() != want {
		t.Errorf("it counts as a break, or is printed as:\n%s", &text)
	}
	if !printDiff(&text, append(changes, apidiff.Change{CRD: "e", Kind: "Note", What: apidiff.KindRemoved, Breaking: true})) {
		t.Error("a kind that is lost is no break")
	}
}

func TestEveryKindThatLosesSomethingIsNamed(t *testing.T) {
	if got := grouped([]string{"a: lost", "b: lost", "c: lost", "d: lost"}, nil); len(got) != 1 || got[0] != "a, b, c, d: lost" {
		t.Errorf("got %q", got)
	}
}

func TestInitTakesARootGroup(t *testing.T) {
	repo := t.TempDir()
	expect(t, []string{"init", "acme", "--out", repo, "--root-group", "acme.example.org"}, succeeded)
	if rules := read(t, repo, "config", "provider.yaml"); !strings.Contains(rules, "rootGroup: acme.example.org") {
		t.Errorf("got %s", rules)
	}
}
