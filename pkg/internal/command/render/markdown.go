package render

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/planewright/planewright/pkg/internal/command/plan"
	"github.com/planewright/planewright/pkg/internal/command/readonly"
	"github.com/planewright/planewright/pkg/internal/status"
)

// A comment on GitHub holds 65,536 characters.
const (
	roomForProblems = 15_000
	roomForChanges  = 45_000
	maxLine         = 2_000
)

var (
	backticks = regexp.MustCompile("`+")
	// diffSigns has those that a diff has other ones for.
	diffSigns = map[string]string{changed: "!"}
)

// Markdown returns a comment for a pull request. All outside text is inside code fences.
func Markdown(r plan.Result, provider string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "### provider-%s\n\n**%s**\n", provider, count(r))
	var problems, changes []string
	for _, problem := range Problems(r) {
		problems = append(problems, status.Shorten(problem, maxLine)+"\n")
	}
	for _, c := range r.Changes {
		var block strings.Builder
		for _, l := range linesOf(c) {
			fmt.Fprintf(&block, "%-*s %s\n", 1+4*l.depth, cmp.Or(diffSigns[l.sign], l.sign), status.Shorten(Printable(l.text), maxLine))
		}
		if block.Len() > 0 {
			changes = append(changes, status.Shorten(block.String(), roomForChanges/4)+"\n")
		}
	}
	out.WriteString(fenced("text", problems, roomForProblems, "more problem") + fenced("diff", changes, roomForChanges, "more resource"))
	if r.PassedOver > 0 {
		out.WriteString("\n" + passedOver(r) + "\n")
	}
	return out.String()
}

// fenced puts as many blocks as there is room for inside a fence that none of them can close.
func fenced(language string, blocks []string, room int, noun string) string {
	if len(blocks) == 0 {
		return ""
	}
	shown := 0
	for ; shown < len(blocks) && len(blocks[shown]) <= room; shown++ {
		room -= len(blocks[shown])
	}
	body, fence := strings.TrimSpace(strings.Join(blocks[:shown], "")), "```"
	for _, run := range backticks.FindAllString(body, -1) {
		if len(run) >= len(fence) {
			fence = run + "`"
		}
	}
	text := fmt.Sprintf("\n%s%s\n%s\n%[1]s\n", fence, language, body)
	if left := len(blocks) - shown; left > 0 {
		text += fmt.Sprintf("\nThere is no room here for %s. The text form of the plan has all.\n", readonly.Count(left, noun))
	}
	return text
}
