package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/planewright/planewright/generator"
	"github.com/planewright/planewright/generator/internal/model"
)

func printErrors(w io.Writer, err error) {
	for line := range strings.SplitSeq(err.Error(), "\n") {
		fmt.Fprintln(w, program()+":", line)
	}
}

// printCheck reports whether the repo is up to date.
func printCheck(w io.Writer, repo string, r *generator.Report) bool {
	for _, file := range r.Written {
		_, missing := slices.BinarySearch(r.Missing, file)
		switch _, edited := slices.BinarySearch(r.Edited, file); {
		case missing:
			fmt.Fprintln(w, "missing:", file)
		case edited:
			fmt.Fprintln(w, "hand-edited:", file)
		default:
			fmt.Fprintln(w, "stale:", file)
		}
	}
	for _, file := range r.Removed {
		fmt.Fprintln(w, "stale, no longer generated:", file)
	}
	changes := len(r.Written) + len(r.Removed)
	if changes > 0 {
		fmt.Fprintf(w, "%s is out of date in %s. Run `make generate` there.\n", repo, count(changes, "file", "files"))
	} else {
		fmt.Fprintf(w, "%s is up to date.\n", repo)
	}
	return changes == 0
}

// maxDetails is how many lines fit on a screen above the totals.
const maxDetails = 32

// printSummary names every kind and note if they fit on one screen, and else counts them.
func printSummary(w io.Writer, repo string, r *generator.Report) {
	var details strings.Builder
	printRecovery(&details, r.Kinds)
	printCollapsed(&details, r.Collapsed)
	printLines(&details, "Clashes resolved:", r.Clashes)
	printLines(&details, "Warnings:", r.Warnings)
	printLines(&details, "Not carried over from upjet:", r.NotCarried)
	if strings.Count(details.String(), "\n") <= maxDetails {
		fmt.Fprint(w, details.String())
	} else {
		printBriefly(w, r)
	}
	if len(r.Edited) > 0 {
		fmt.Fprintln(w, "Hand edits were undone in:")
		printWrapped(w, r.Edited)
		fmt.Fprintln(w)
	}
	groups, references := map[string]bool{}, 0
	for _, k := range r.Kinds {
		groups[k.Group], references = true, references+len(k.References)
	}
	if r.Edition == 0 {
		fmt.Fprintln(w, "Edition 2 would add references, better names and recovery for more kinds: set `edition: 2`, or use --edition 2 on a first run.")
	} else if r.Edition > 1 {
		fmt.Fprintf(w, "Edition %d, with %s.\n", r.Edition, count(references, "reference", "references"))
	}
	scopes := "in both scopes"
	if r.ClusterOnly {
		scopes = "cluster-scoped only, since no namespaced ProviderConfig is written"
	}
	fmt.Fprintf(w, "%s in %s, %s; %s resolved, %s collapsed, %s.\n",
		count(len(r.Kinds), "kind", "kinds"), count(len(groups), "group", "groups"), scopes, count(len(r.Clashes), "clash", "clashes"),
		count(len(r.Collapsed), "subtree", "subtrees"), count(len(r.Warnings), "warning", "warnings"))
	fmt.Fprintf(w, "%s: %s written, %d removed, %d unchanged.\n", repo, count(len(r.Written), "file", "files"), len(r.Removed), r.Unchanged)
}

func printBriefly(w io.Writer, r *generator.Report) {
	const shown = 5
	outcomes, guessed := map[model.Outcome]int{}, 0
	for _, k := range r.Kinds {
		if outcomes[model.Outcome(k.Rung)]++; k.Guessed {
			guessed++
		}
	}
	fmt.Fprintf(w, "After an interrupted create, %d kinds are looked for (%d by a guess), %d are created again, and %d need a person.\n\n",
		outcomes[model.FoundAgain], guessed, outcomes[model.CreatedAgain], outcomes[model.NeedsPerson])
	first := func(what string, notes []generator.Note) {
		if len(notes) > shown {
			what, notes = fmt.Sprintf("%s, the first %d of %d", what, shown, len(notes)), notes[:shown]
		}
		printLines(w, what+":", notes)
	}
	first("Warnings", r.Warnings)
	first("Not carried over from upjet", r.NotCarried)
	fmt.Fprintln(w, "Run again with --report FILE for every kind, clash and warning.")
}

const byGuess = "a guess"

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}

// printRecovery lists the kinds by what follows an interrupted create, and last those that need a person.
func printRecovery(w io.Writer, kinds []generator.Kind) {
	type group struct {
		outcome model.Outcome
		by      string
	}
	types := map[group][]string{}
	for _, k := range kinds {
		g, name := group{model.Outcome(k.Rung), k.LookedForBy}, k.TerraformType
		if k.Guessed {
			g.by = byGuess
		}
		if len(k.LookupNeeds) > 0 {
			name += " (if given " + strings.Join(k.LookupNeeds, " and ") + ")"
		}
		types[g] = append(types[g], name)
	}
	inOrder := func(a, b group) int { return cmp.Or(cmp.Compare(a.outcome, b.outcome), cmp.Compare(a.by, b.by)) }
	for _, g := range slices.SortedFunc(maps.Keys(types), inOrder) {
		fmt.Fprintf(w, "%s (%d):\n", recoveryHeading(g.outcome, g.by), len(types[g]))
		printWrapped(w, slices.Sorted(slices.Values(types[g])))
		fmt.Fprintln(w)
	}
}

func recoveryHeading(outcome model.Outcome, by string) string {
	switch outcome {
	case model.NeverCreates:
		return "Data sources, which create nothing"
	case model.FoundAgain:
		if by == byGuess {
			return "After an interrupted create, looked for by a guess"
		}
		return "After an interrupted create, found again automatically by " + by
	case model.CreatedAgain:
		return "After an interrupted create, created again"
	default:
		return "After an interrupted create, needs a person unless a lookup is configured"
	}
}

func printWrapped(w io.Writer, items []string) {
	const width = 100
	line := "  " + items[0]
	for _, item := range items[1:] {
		if len(line)+len(item) > width {
			fmt.Fprintln(w, line+",")
			line = "  " + item
		} else {
			line += ", " + item
		}
	}
	fmt.Fprintln(w, line)
}

// printCollapsed has a line for each kind, since one can have hundreds of such subtrees.
func printCollapsed(w io.Writer, notes []generator.Note) {
	const shown = 3
	paths := map[string][]string{}
	for _, n := range notes {
		paths[n.Subject] = append(paths[n.Subject], n.Path)
	}
	var lines []generator.Note
	for _, subject := range slices.Sorted(maps.Keys(paths)) {
		text := strings.Join(paths[subject][:min(shown, len(paths[subject]))], ", ")
		if more := len(paths[subject]) - shown; more > 0 {
			text += fmt.Sprintf(" and %d more, which its reference page lists", more)
		}
		lines = append(lines, generator.Note{Subject: subject, Text: text})
	}
	printLines(w, "Subtrees collapsed into free-form objects, to keep a CRD under 1 MB:", lines)
}

func printLines[T any](w io.Writer, heading string, notes []T) {
	if len(notes) == 0 {
		return
	}
	fmt.Fprintln(w, heading)
	for _, n := range notes {
		fmt.Fprintln(w, " ", n)
	}
	fmt.Fprintln(w)
}
