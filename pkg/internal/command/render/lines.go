// Package render writes a plan for a terminal, a pull request or a program.
package render

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/command/forecast"
	"github.com/planewright/planewright/pkg/internal/command/plan"
	"github.com/planewright/planewright/pkg/internal/command/readonly"
	"github.com/planewright/planewright/pkg/internal/manifest"
	"github.com/planewright/planewright/pkg/internal/mask"
)

const (
	// maxInline is the length up to which a new or a removed collection stays on one line.
	maxInline = 80
	// maxAlike is how many errors of the same words are shown, such as those of a login.
	maxAlike = 3
)

// line is one line of a plan.
type line struct {
	sign  string
	depth int
	text  string
}

// The signs of lines, as Terraform has them.
const (
	comment  = "#"
	added    = "+"
	removed  = "-"
	changed  = "~"
	replaced = "-/+"
)

// actions is in the order of the closing count.
var actions = []struct {
	forecast.Action
	sign, fate string
}{
	{forecast.Create, added, "be created"},
	{forecast.Adopt, "<-", "be adopted"},
	{forecast.Update, changed, "be updated in place"},
	{forecast.Replace, replaced, "be replaced"},
	{forecast.Delete, removed, "be deleted"},
	{forecast.Orphan, "->", "be orphaned: its external resource stays"},
	{forecast.None, "", "not change"},
}

// linesOf returns nothing for a resource of which there is nothing to say.
func linesOf(c plan.Change) (lines []line) {
	if c.Action == forecast.None && c.Held == "" && len(c.Notes) == 0 {
		return nil
	}
	say := func(format string, args ...any) {
		for text := range strings.Lines(fmt.Sprintf(format, args...)) {
			lines = append(lines, line{comment, 0, strings.TrimSuffix(text, "\n")})
		}
	}
	var sign string
	for _, a := range actions {
		if a.Action == c.Action && c.Held != "" {
			sign = a.sign
			say("%s would %s, but is held: %s", c.Name, a.fate, c.Held)
		} else if a.Action == c.Action {
			sign = a.sign
			say("%s will %s", c.Name, a.fate)
		}
	}
	if c.Cause == plan.Drift && c.Action == forecast.Create {
		say("Drift: its external resource is gone.")
	}
	for _, note := range c.Notes {
		say("%s", note)
	}
	if c.Action == forecast.None {
		return lines
	}
	heading := c.Kind.String() + " " + strings.TrimPrefix(c.Key.String(), "/")
	if c.ExternalName != "" && c.Action != forecast.Create {
		heading += " " + strconv.Quote(c.ExternalName)
	}
	lines = append(lines, line{sign, 0, heading})
	for _, f := range c.Fields {
		field := differ(strings.TrimPrefix(f.Path, manifest.ForProvider.String()+"."), f.Old, f.New, 1)
		if remarks := remarksOn(f); len(remarks) > 0 {
			field[0].text += " # " + strings.Join(remarks, ", ")
		}
		lines = append(lines, field...)
	}
	return lines
}

func remarksOn(f plan.Field) (remarks []string) {
	if f.ForcesReplacement {
		remarks = append(remarks, "forces replacement")
	}
	if f.Cause != plan.Edit {
		remarks = append(remarks, string(f.Cause))
	}
	return remarks
}

// differ shows the change of a value, and of a long collection only the members that differ.
func differ(name string, before, after any, depth int) []line {
	sign, text := changed, show(before)+" -> "+show(after)
	if before == nil {
		sign, text = added, show(after)
	} else if after == nil {
		sign, text = removed, show(before)
	}
	if inside := members(before, after, depth+1); len(inside) > 0 && (sign == changed || len(text) > maxInline) {
		return append([]line{{sign, depth, name + ":"}}, inside...)
	}
	return []line{{sign, depth, name + ": " + text}}
}

func show(value any) string {
	if value == mask.Placeholder {
		return mask.Placeholder
	}
	return codec.Text(value)
}

// members returns nothing unless the values are collections of one sort, whose members differ.
func members(before, after any, depth int) (lines []line) {
	oldEntries, wasObject := before.(map[string]any)
	newEntries, isObject := after.(map[string]any)
	if (wasObject || before == nil) && (isObject || after == nil) {
		for _, key := range slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(oldEntries)), maps.Keys(newEntries))))) {
			if show(oldEntries[key]) != show(newEntries[key]) {
				lines = append(lines, differ(key, oldEntries[key], newEntries[key], depth)...)
			}
		}
		return lines
	}
	oldItems, wasArray := before.([]any)
	newItems, isArray := after.([]any)
	if (!wasArray && before != nil) || (!isArray && after != nil) {
		return nil
	}
	gone := lacking(oldItems, newItems, line{removed, depth, ""})
	lines = slices.Concat(gone, lacking(newItems, oldItems, line{added, depth, ""}))
	if kept := len(oldItems) - len(gone); kept > 0 && len(lines) > 0 {
		lines = append(lines, line{comment, depth, fmt.Sprintf("(%d unchanged)", kept)})
	}
	return lines
}

// lacking returns a line for each item that the others do not have as often.
func lacking(items, others []any, like line) (lines []line) {
	counts := map[string]int{}
	for _, other := range others {
		counts[show(other)]++
	}
	for _, item := range items {
		like.text = show(item)
		if counts[like.text]--; counts[like.text] < 0 {
			lines = append(lines, like)
		}
	}
	return lines
}

// Printable escapes what would break a line, or command a terminal.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

// count is the closing line.
func count(r plan.Result) string {
	counts, held := map[forecast.Action]int{}, 0
	for _, c := range r.Changes {
		if c.Held != "" && c.Action != forecast.None {
			held++
		} else {
			counts[c.Action]++
		}
	}
	var parts []string
	for _, a := range actions {
		if counts[a.Action] > 0 && a.Action != forecast.None {
			parts = append(parts, fmt.Sprintf("%d to %s", counts[a.Action], a.Action))
		}
	}
	if held > 0 {
		parts = append(parts, fmt.Sprintf("%d held", held))
	}
	unchanged := fmt.Sprintf("%d unchanged", counts[forecast.None])
	switch {
	case len(r.Errors) > 0:
		return fmt.Sprintf("The plan is incomplete: %s. Of the rest: %s.", readonly.Count(len(r.Errors), "error"), strings.Join(append(parts, unchanged), ", "))
	case len(parts) == 0:
		return fmt.Sprintf("No changes. %s up to date.", readonly.Count(counts[forecast.None], "resource"))
	default:
		return fmt.Sprintf("Plan: %s.", strings.Join(append(parts, unchanged), ", "))
	}
}

func passedOver(r plan.Result) string {
	return fmt.Sprintf("Passed over %s that this provider does not manage.", readonly.Count(r.PassedOver, "object"))
}

// Problems returns a line for each warning and error.
func Problems(r plan.Result) (lines []string) {
	for _, warning := range r.Warnings {
		lines = append(lines, "Warning: "+Printable(warning))
	}
	total, shown := map[string]int{}, map[string]int{}
	for _, e := range r.Errors {
		total[e.Message]++
	}
	for _, e := range r.Errors {
		// The fault of a field is at a place of its own.
		isShared := e.Resource != "" && !strings.Contains(e.Message, "spec.") && !strings.HasPrefix(e.Message, "metadata") && total[e.Message] > maxAlike
		if shown[e.Message]++; isShared && shown[e.Message] > 1 {
			continue
		} else if isShared {
			e.Resource += fmt.Sprintf(" and %d more", total[e.Message]-1)
		}
		parts := slices.DeleteFunc([]string{"Error", e.String(), e.Resource, e.Message}, func(part string) bool { return part == "" })
		lines = append(lines, Printable(strings.ReplaceAll(strings.Join(parts, ": "), "\n", " ")))
	}
	return lines
}
