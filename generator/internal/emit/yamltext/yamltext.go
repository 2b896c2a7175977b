// Package yamltext appends YAML to a buffer, line by line. A marshaller would
// take most of a run's time and memory, and the emitters need only strings.
//
// Whatever text goes in is read back as that text, by YAML 1.1 and 1.2 alike.
package yamltext

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

const spaces = "                                                                "

// Indent appends two spaces for each level.
func Indent(dst []byte, level int) []byte {
	width := 2 * level
	for ; width > len(spaces); width -= len(spaces) {
		dst = append(dst, spaces...)
	}
	return append(dst, spaces[:width]...)
}

// Line appends a line that is YAML already.
func Line(dst []byte, level int, line string) []byte {
	return append(append(Indent(dst, level), line...), '\n')
}

// Lines appends whole lines that are YAML already, each moved in by level.
func Lines(dst []byte, level int, lines string) []byte {
	for line := range strings.Lines(lines) {
		if line != "\n" {
			dst = Indent(dst, level)
		}
		dst = append(dst, line...)
	}
	return dst
}

// Key appends a line with any text as a key, whose value is the lines that follow.
func Key(dst []byte, level int, key string) []byte {
	return append(Inline(Indent(dst, level), key), ":\n"...)
}

// Entry appends a key that is YAML already, with any text as its value. A key
// that starts with "- " opens an item, whose other keys are one level further in.
func Entry(dst []byte, level int, key, text string) []byte {
	dst = append(append(Indent(dst, level), key...), ": "...)
	if !fitsBlock(text) {
		return append(Inline(dst, text), '\n')
	}
	if key[0] == '-' {
		level++
	}
	return append(Lines(append(dst, "|-\n"...), level+1, text), '\n')
}

// Item appends any text as an item of a sequence.
func Item(dst []byte, level int, text string) []byte {
	return append(Inline(append(Indent(dst, level), "- "...), text), '\n')
}

// Inline appends any text without ending the line.
func Inline(dst []byte, text string) []byte {
	if fitsPlain(text) {
		return append(dst, text...)
	}
	// Each of Go's escapes means the same in YAML, but for that of a stray byte.
	return strconv.AppendQuote(dst, strings.ToValidUTF8(text, string(utf8.RuneError)))
}

// fitsPlain wants a letter first, which rules out indicators, numbers and dates.
func fitsPlain(text string) bool {
	if text == "" || text[0]|0x20 < 'a' || text[0]|0x20 > 'z' || isKeyword(text) {
		return false
	}
	previous := text[0]
	for i := 1; i < len(text); i++ {
		c := text[i]
		if c < ' ' || c > '~' || (c == ' ' && previous == ':') || (c == '#' && previous == ' ') {
			return false
		}
		previous = c
	}
	return previous != ' ' && previous != ':'
}

func isKeyword(text string) bool {
	if len(text) > len("false") {
		return false
	}
	switch strings.ToLower(text) {
	case "y", "n", "yes", "no", "on", "off", "true", "false", "null":
		return true
	default:
		return false
	}
}

// fitsBlock is true of several printable lines with no white space at either end,
// from which a parser cannot take the wrong indentation.
func fitsBlock(text string) bool {
	if !strings.Contains(text, "\n") || text[0] <= ' ' || text[len(text)-1] <= ' ' {
		return false
	}
	for _, r := range text {
		if (r < ' ' || r > '~') && r != '\n' && (r == utf8.RuneError || !strconv.IsPrint(r)) {
			return false
		}
	}
	return true
}
