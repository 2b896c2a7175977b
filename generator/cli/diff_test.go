package cli

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planewright/planewright/internal/testbed"
)

// schemaOf returns a schema file whose resources have the given blocks.
func schemaOf(t *testing.T, blocks map[string]string) string {
	t.Helper()
	var resources []string
	for name, block := range blocks {
		resources = append(resources, fmt.Sprintf(`%q: {"block": %s}`, name, block))
	}
	return fileWith(t, `{"format_version": "1.0", "provider_schemas": {"example.org/acme/acme": {"provider": {"block": {}}, "resource_schemas": {`+strings.Join(resources, ",")+`}}}}`)
}

func crdsOf(t *testing.T, source ...string) string {
	t.Helper()
	out := t.TempDir()
	expect(t, append(source, "--out", out), succeeded)
	return filepath.Join(out, "package", "crds")
}

func TestDiffNamesEverySortOfChange(t *testing.T) {
	const text, needed = `{"type": "string", "optional": true}`, `{"type": "string", "required": true}`
	thing := func(top, nested string) string {
		return `{"attributes": {` + top + `}, "block_types": {"rule": {"nesting_mode": "list", "block": {"attributes": {` + nested + `}}}}}`
	}
	first := thing(`"name": `+text+`, "old": `+text+`, "size": `+text, `"port": `+text+`, "host": `+text)
	before := crdsOf(t, "--schema", schemaOf(t, map[string]string{"acme_thing": first, "acme_gone": "{}"}))
	after := crdsOf(t, "--schema", schemaOf(t, map[string]string{
		"acme_thing": thing(`"name": `+needed+`, "new": `+text+`, "size": {"type": ["list", "number"], "optional": true}`, `"port": {"type": "number", "optional": true}, "host": `+needed),
		"acme_fresh": "{}",
	}))
	var printed strings.Builder
	code := run(t.Context(), Options{}, []string{"diff", "--json", before, after}, &printed, &printed)
	var report struct {
		Breaking bool
		Changes  []struct {
			CRD, Path, Change, Old, New string
			Breaking                    bool
		}
	}
	testbed.Must(t, json.Unmarshal([]byte(printed.String()), &report))
	var got []string
	for _, c := range report.Changes {
		if strings.Contains(c.CRD, ".m.") && !strings.Contains(c.Path, "initProvider") && !strings.Contains(c.Path, "atProvider") {
			got = append(got, fmt.Sprint(strings.Split(c.CRD, ".")[0], "|", c.Change, "|", c.Path, "|", c.Old, "|", c.New, "|", c.Breaking))
		}
	}
	want := []string{
		"freshes|kind added||||false",
		"gones|kind removed||||true",
		"things|field added|spec.forProvider.new||string|false",
		"things|field removed|spec.forProvider.old|string||true",
		"things|field retyped|spec.forProvider.rule[*].port|string|number|true",
		"things|field retyped|spec.forProvider.size|string|list of number|true",
		"things|field newly required|spec.forProvider.name|||true",
		"things|field newly required|spec.forProvider.rule[*].host|||true",
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" || code != failed || !report.Breaking {
		t.Errorf("exit code %d, breaking %v, and -want +got:\n%s", code, report.Breaking, diff)
	}

	grown := crdsOf(t, "--schema", schemaOf(t, map[string]string{"acme_thing": first, "acme_gone": `{"attributes": {"more": ` + text + `}}`}))
	expect(t, []string{"diff", before, grown}, succeeded, "Gone (gones.acme.m.planewright.io)\n  field added: v1alpha1 spec.forProvider.more\n", "6 changes, 0 breaking.")
	expect(t, []string{"diff", before, before}, succeeded, "0 changes")
	expect(t, []string{"diff", before}, wrongUsage, "new-crd-dir")
	expect(t, []string{"diff", before, t.TempDir()}, failed, "has no YAML file")
	expect(t, []string{"diff", before, filepath.Dir(before)}, failed, "crossplane.yaml holds something else")
}

func TestDiffBetweenRealReleases(t *testing.T) {
	expect(t, []string{"diff", crdsOf(t, "--plugin", testbed.EarlierPlugin(t)), crdsOf(t, "--plugin", testbed.Plugin(t, "tls"))}, failed,
		"field added: v1alpha1 status.atProvider.publicKeyFingerprintSha256\n",
		// Version 4 takes the algorithm from the key.
		"field removed: v1alpha1 spec.forProvider.keyAlgorithm (breaking)\n")
}
