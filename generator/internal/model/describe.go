package model

import (
	"strings"
	"unicode"
)

// describe returns a description in a form that means the same as a Go comment
// and in a CRD. Only white space changes, unless the text starts with a plus.
//
// controller-gen reads a line that starts with + as a marker, drops one that
// starts with TODO, and stops at ---.
func describe(text string) string {
	if isOrdinary(text) {
		return text
	}
	var lines []string
	pendingBlank := false
	for line := range strings.Lines(strings.Map(printable, strings.ReplaceAll(text, "\r\n", "\n"))) {
		line = strings.TrimRightFunc(line, unicode.IsSpace)
		trimmed := strings.TrimSpace(line)
		switch {
		case line == "":
			pendingBlank = len(lines) > 0
			continue
		case trimmed[0] == '+' && len(lines) > 0:
			lines[len(lines)-1], pendingBlank = lines[len(lines)-1]+" "+trimmed, false
			continue
		case trimmed[0] == '+':
			line = `\` + trimmed
		case isDropped(line):
			line = " " + line
		}
		if pendingBlank {
			lines, pendingBlank = append(lines, ""), false
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func isDropped(line string) bool {
	return strings.HasPrefix(line, "TODO") || strings.HasPrefix(line, "---")
}

// isOrdinary is true of nearly all descriptions: one line of ASCII that needs no change.
func isOrdinary(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return text == "" || (text[0] != '+' && text[0] != ' ' && text[len(text)-1] != ' ' && !isDropped(text))
}

// printable replaces what Go source or a YAML stream cannot hold.
func printable(r rune) rune {
	switch {
	case r == '\n' || r == '\r' || r == '\u0085' || r == '\u2028' || r == '\u2029':
		return '\n'
	case r == '\t':
		return r
	case unicode.IsControl(r) || r == '\uFEFF' || r == '\uFFFE' || r == '\uFFFF':
		return ' '
	default:
		return r
	}
}

// gofmtQuotes does to a type's comment what gofmt would.
var gofmtQuotes = strings.NewReplacer("``", "“", "''", "”")

// oneLine returns text for the comment of a type, which gofmt would lay out anew
// if it had several lines.
func oneLine(text string) string {
	return gofmtQuotes.Replace(strings.Join(strings.Fields(strings.Map(printable, text)), " "))
}
