package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/generator/internal/infer/references"
	"github.com/planewright/planewright/pkg/schema"
)

// reference is a row of the TSV. An empty attribute is the target's ID or external name.
type reference struct{ kind, field, target, attribute, why string }

func (r reference) key() string { return r.kind + " " + r.field }

func (r reference) value() string { return strings.TrimSuffix(r.target+"."+r.attribute, ".") }

func (b *bench) measureReferences(s *schema.Provider, preset *config.Provider) error {
	known, err := readReferences(b.References, s)
	if err != nil {
		return err
	}
	start := time.Now()
	ours := inferReferences(s, preset.ReferenceHints)
	took := time.Since(start)

	total, both, same := len(ours), 0, 0
	for _, theirs := range known {
		our, found := ours[theirs.key()]
		delete(ours, theirs.key())
		list := ""
		switch {
		case !found:
			list = "misses"
		case our.target != theirs.target:
			both, list = both+1, "disagreements"
		default:
			both, same = both+1, same+1
			if our.attribute != theirs.attribute && (theirs.attribute != "" || our.attribute != "id") {
				list = "attributes"
			}
		}
		if list == b.Show {
			fmt.Printf("%s\t%s\t%s\n", theirs.key(), theirs.value(), our.value())
		}
	}
	if b.Show == "extras" {
		for _, key := range b.sample(slices.Sorted(maps.Keys(ours))) {
			fmt.Printf("%s\t%s\t%s\n", key, ours[key].value(), ours[key].why)
		}
	}
	fmt.Printf("%d references in %s, of which %d are not among the known\n", total, took.Round(time.Millisecond), len(ours))
	if both > 0 {
		fmt.Printf("known references found: %s; with the same target: %s\n", share(both, len(known)), share(same, len(known)))
		fmt.Printf("same target where both have one: %s\n", share(same, both))
	}
	return nil
}

func inferReferences(s *schema.Provider, hints config.ReferenceHints) map[string]reference {
	all := map[string]reference{}
	finder := references.New(s, hints)
	for name, resource := range s.Resources {
		for _, found := range finder.In(resource.Body, name) {
			r := reference{name, strings.Join(found.Path, "."), found.Resource, found.Attribute, found.Why}
			all[r.key()] = r
		}
	}
	return all
}

// readReferences leaves out the rows whose type, field or target the schema lacks.
func readReferences(filename string, s *schema.Provider) ([]reference, error) {
	if filename == "" {
		return nil, nil
	}
	text, err := os.ReadFile(filename)
	if err != nil {
		return nil, err
	}
	var known []reference
	for i, line := range strings.Split(strings.TrimRight(string(text), "\r\n"), "\n")[1:] {
		columns := strings.Split(strings.TrimSuffix(line, "\r"), "\t")
		if len(columns) != 4 {
			return nil, fmt.Errorf("%s:%d: needs the columns type, field, target and attribute", filename, i+2)
		}
		r := reference{kind: columns[0], field: columns[1], target: columns[2], attribute: columns[3]}
		if s.Resources[r.target] != nil && hasField(s.Resources[r.kind], r.field) {
			known = append(known, r)
		}
	}
	return known, nil
}

func hasField(r *schema.Resource, path string) bool {
	if r == nil {
		return false
	}
	object := r.Body
	for name := range strings.SplitSeq(path, ".") {
		f := object.Field(name)
		if f == nil {
			return false
		}
		object = f.Shape.Innermost()
	}
	return true
}

func (b *bench) sample(keys []string) []string {
	if b.Sample <= 0 || b.Sample >= len(keys) {
		return keys
	}
	rand.New(rand.NewPCG(b.Seed, 0)).Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
	return slices.Sorted(slices.Values(keys[:b.Sample]))
}

func share(part, whole int) string {
	return fmt.Sprintf("%.1f%% (%d of %d)", 100*float64(part)/float64(whole), part, whole)
}
