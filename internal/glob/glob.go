// Package glob matches names against the patterns of a configuration.
package glob

import "strings"

// Match reports whether a name fits a pattern in which * stands for any text.
func Match(pattern, name string) bool {
	prefix, pattern, hasStar := strings.Cut(pattern, "*")
	name, ok := strings.CutPrefix(name, prefix)
	if !ok || !hasStar {
		return ok && name == ""
	}
	for {
		var part string
		if part, pattern, hasStar = strings.Cut(pattern, "*"); !hasStar {
			return strings.HasSuffix(name, part)
		}
		if _, name, ok = strings.Cut(name, part); !ok {
			return false
		}
	}
}
