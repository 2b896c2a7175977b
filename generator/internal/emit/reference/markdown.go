package reference

import "strings"

// text appends anything as part of one line, where it can make no link, image,
// HTML, emphasis or table cell. It must not start the line with a list marker.
func text(dst []byte, s string) []byte {
	for i := range len(s) {
		switch c := s[i]; c {
		case '\n', '\r', '\t':
			dst = append(dst, ' ')
		case '_':
			// Inside a word it is no emphasis, and Terraform's names are full of them.
			if i == 0 || i == len(s)-1 || !isAlphanumeric(s[i-1]) || !isAlphanumeric(s[i+1]) {
				dst = append(dst, '\\')
			}
			dst = append(dst, c)
		case '\\', '`', '*', '[', ']', '<', '&', '|', '~', '$':
			dst = append(dst, '\\', c)
		default:
			dst = append(dst, c)
		}
	}
	return dst
}

func isAlphanumeric(c byte) bool {
	return (c >= '0' && c <= '9') || (c|0x20 >= 'a' && c|0x20 <= 'z')
}

// code makes anything a code span, for use outside a table or without a |.
func code(s string) string {
	s = strings.Join(strings.Fields(s), " ")
	fence := "`"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		s = " " + s + " "
	}
	return fence + s + fence
}
