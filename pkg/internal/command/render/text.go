package render

import (
	"fmt"
	"strings"

	"github.com/planewright/planewright/pkg/internal/command/plan"
)

// colours has the terminal's codes.
var colours = map[string]string{added: "32", removed: "31", changed: "33", replaced: "35", "<-": "36", "->": "36"}

// Text returns a plan without its Problems, which belong on standard error.
func Text(r plan.Result, inColour bool) string {
	paint := func(code, text string) string {
		if !inColour || code == "" {
			return text
		}
		return "\x1b[" + code + "m" + text + "\x1b[0m"
	}
	const bold = "1"
	var out strings.Builder
	for _, c := range r.Changes {
		lines := linesOf(c)
		for i, l := range lines {
			text := Printable(l.text)
			if i == 0 {
				text = paint(bold, text)
			}
			fmt.Fprintf(&out, "%*s%s %s\n", 4*l.depth+len(replaced)-len(l.sign), "", paint(colours[l.sign], l.sign), text)
		}
		if len(lines) > 0 {
			out.WriteString("\n")
		}
	}
	if r.PassedOver > 0 {
		out.WriteString(passedOver(r) + "\n")
	}
	return out.String() + paint(bold, count(r)) + "\n"
}
