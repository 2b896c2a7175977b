package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/planewright/planewright/generator/internal/apidiff"
	"github.com/planewright/planewright/generator/internal/migrate"
)

type migrateCommand struct {
	Old     string `arg:"" name:"old-repo" help:"The upjet provider's repo, which is only read."`
	Out     string `required:"" placeholder:"DIR" help:"The repo to start."`
	Plugin  string `placeholder:"BINARY" help:"The Terraform provider's binary. Without it, the provider is linked in if the old repo links it, and else the schema is the old repo's."`
	Runtime string `placeholder:"DIR|VERSION" help:"The Planewright that the repo requires. The default is this one."`
}

func (f *migrateCommand) run(ctx context.Context, _ Options, stdout, stderr io.Writer) error {
	m, err := migrate.Write(migrate.Options(*f))
	if err != nil {
		return err
	}
	var outcome *migrate.Outcome
	if len(m.Blocking) > 0 {
		err = errors.New("the repo needs edits before it can be generated")
	} else {
		outcome, err = m.Finish(ctx, stderr)
	}
	breaks := printMigration(stdout, m, outcome)
	if err != nil {
		command := "make generate"
		for _, name := range slices.Sorted(maps.Keys(m.Inputs)) {
			command += fmt.Sprintf(" %s=%q", name, m.Inputs[name])
		}
		return fmt.Errorf("%w\n%s is written, but not finished. Mend that, and run `%s` there, and then `diff` on the two folders of CRDs", err, f.Out, command)
	}
	if breaks {
		fmt.Fprintf(stdout, "%s builds, but its API has breaking changes.\n", f.Out)
		return errFound
	}
	fmt.Fprintf(stdout, "%s is generated, and builds.\n", f.Out)
	return nil
}

// printMigration reports whether a change breaks the API, besides those that Crossplane v2 makes. o may be nil.
func printMigration(w io.Writer, m *migrate.Migration, o *migrate.Outcome) (breaks bool) {
	if o != nil {
		references := 0
		for _, k := range o.Kinds {
			references += len(k.References)
		}
		fmt.Fprintf(w, "%s, with %s.\n\n", count(len(o.Kinds), "kind", "kinds"), count(references, "reference", "references"))
		breaks = printDiff(w, o.Changes)
		printLines(w, "Not carried over:", grouped(o.NotCarried, nil))
		printLines(w, "Warnings:", grouped(o.Warnings, nil))
	}
	var extractors []string
	for _, key := range slices.Sorted(maps.Keys(m.Attributes)) {
		extractors = append(extractors, key+" reads the attribute "+m.Attributes[key].Attribute)
	}
	for _, key := range m.Functions {
		extractors = append(extractors, key+" is called as before")
	}
	printLines(w, "Extractors:", extractors)
	if m.FromV1 {
		fmt.Fprint(w, "The imports were moved from upjet v1 to v2. The kinds stay cluster-scoped.\n\n")
	}
	printLines(w, "Left behind in "+m.Old+":", m.LeftBehind)
	printLines(w, "Edits that the build needs:", m.Blocking)
	printLines(w, "Edits that remain:", m.Edits)
	return breaks
}

// printDiff puts together a change that many CRDs have.
func printDiff(w io.Writer, changes []apidiff.Change) (breaks bool) {
	lines, expected, breaking := make([]string, len(changes)), map[string]bool{}, 0
	for i, c := range changes {
		lines[i] = c.CRD + ": " + describeChange(c, cmp.Or(c.Path, c.Version))
		if c.Breaking {
			breaking++
		}
		if isCrossplaneV2s(c) {
			lines[i] += ", since Crossplane v2 has no external secret stores"
		}
		expected[lines[i]] = !c.Breaking || isCrossplaneV2s(c)
		breaks = breaks || !expected[lines[i]]
	}
	heading := fmt.Sprintf("The CRDs have %s, %d breaking", count(len(changes), "change", "changes"), breaking)
	if len(changes) == 0 {
		fmt.Fprint(w, heading, ".\n\n")
	}
	printLines(w, heading+":", grouped(lines, expected))
	return breaks
}

func isCrossplaneV2s(c apidiff.Change) bool {
	return (c.What == apidiff.KindRemoved && c.Kind == "StoreConfig") || (c.What == apidiff.FieldRemoved && c.Path == "spec.publishConnectionDetailsTo")
}

// grouped takes lines that start with a subject and a colon, and makes one of all that say the same.
// It names every subject, since each may need the author, unless the line is an expected one.
func grouped(lines []string, expected map[string]bool) (groups []string) {
	const named = 3
	var texts []string
	subjects := map[string][]string{}
	for _, line := range lines {
		subject, text, _ := strings.Cut(line, ": ")
		if subjects[text] == nil {
			texts = append(texts, text)
		}
		if !slices.Contains(subjects[text], subject) {
			subjects[text] = append(subjects[text], subject)
		}
	}
	for _, text := range texts {
		all := subjects[text]
		subject := strings.Join(all, ", ")
		if len(all) > named && expected[all[0]+": "+text] {
			subject = fmt.Sprintf("%s and %d more", all[0], len(all)-1)
		}
		groups = append(groups, subject+": "+text)
	}
	return groups
}
