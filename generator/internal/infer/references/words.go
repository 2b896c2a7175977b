package references

import (
	"slices"
	"strings"
)

// words is a name in snake case, with each word in the singular.
type words []string

func wordsOf(name string) words {
	w := strings.FieldsFunc(name, func(r rune) bool { return r == '_' })
	for i := range w {
		w[i] = singular(w[i])
	}
	return w
}

// singular need not give English, only the same for both numbers of a word.
func singular(word string) string {
	switch {
	case len(word) < 3 || word[len(word)-1] != 's' || hasAnySuffix(word, "ss", "alias", "status") || word == "bus":
		return word
	case strings.HasSuffix(word, "ies"):
		return word[:len(word)-3] + "y"
	case hasAnySuffix(word, "sses", "xes", "shes", "tches", "nches", "aliases", "buses"):
		return word[:len(word)-2]
	default:
		return word[:len(word)-1]
	}
}

// key is the same however a name is split, as in data_source and datasource.
func (w words) key() string {
	key := strings.Join(w, "")
	if stem, ok := strings.CutSuffix(key, "configuration"); ok {
		return stem + "config"
	}
	return key
}

func (w words) last() string {
	if len(w) == 0 {
		return ""
	}
	return w[len(w)-1]
}

func (w words) hasAny(of set) bool { return slices.ContainsFunc(w, of.has) }

// spells reports whether some neighbouring words make up a text.
func (w words) spells(text string) bool {
	for start := range w {
		rest := text
		for _, word := range w[start:] {
			var ok bool
			if rest, ok = strings.CutPrefix(rest, word); !ok {
				break
			}
			if rest == "" || rest == "s" {
				return true
			}
		}
	}
	return false
}

func commonStart(a, b words) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

func isVersion(word string) bool {
	return len(word) > 1 && word[0] == 'v' && word[1] >= '0' && word[1] <= '9'
}

type set map[string]bool

func setOf(list string) set {
	s := set{}
	for word := range strings.FieldsSeq(list) {
		s[word] = true
	}
	return s
}

func (s set) has(word string) bool { return s[word] }

func hasAnySuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
