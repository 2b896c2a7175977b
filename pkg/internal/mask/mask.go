// Package mask keeps secret values out of text that people will see.
package mask

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Placeholder stands where a secret was.
const Placeholder = "(sensitive)"

const (
	// A shorter secret is masked only as a whole word: "a" is in most messages.
	minInsideWord = 4
	// A shorter secret turns up inside the words of unrelated values by chance.
	minDistinctive = 8
)

// Secrets is a list of secret values. A blank one or a boolean counts for nothing.
type Secrets []string

// Text returns text with every secret masked, also where it is quoted or encoded.
func (s Secrets) Text(text string) string { return s.TextBut(text, nil) }

// TextBut is Text that leaves whole the public texts in it. A secret that is part of one is still masked elsewhere.
func (s Secrets) TextBut(text string, public []string) string {
	var spans []span
	for _, secret := range s {
		for _, form := range forms(secret) {
			spans = append(spans, outside(public, text, form, find(text, form, len(form) < minInsideWord))...)
		}
	}
	// Secrets can overlap, so replacing one by one could leave part of another.
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	var out strings.Builder
	done := 0
	for _, sp := range spans {
		if sp.from >= done {
			out.WriteString(text[done:sp.from] + Placeholder)
		}
		done = max(done, sp.to)
	}
	return out.String() + text[done:]
}

// Error returns an error with err's text masked. It wraps nothing, so that
// nothing can print the original.
func (s Secrets) Error(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(s.Text(err.Error()))
}

// Within reports whether value holds a secret. A short one must be a whole word, and
// a small number the whole value: most addresses and regions have a 1 in them.
func (s Secrets) Within(value string) bool {
	return slices.ContainsFunc(s, func(secret string) bool {
		trimmed := strings.TrimSpace(secret)
		switch {
		case len(trimmed) > len(value):
			// No encoding is shorter than the secret, which spares most values the search.
			return false
		case len(trimmed) < minInsideWord && strings.Trim(trimmed, "0123456789") == "":
			return trimmed != "" && trimmed == value
		}
		return slices.ContainsFunc(encodings(secret), func(encoding string) bool {
			return len(find(value, encoding, len(trimmed) < minDistinctive)) > 0
		})
	})
}

// Betrays is Within for a name that an object cannot do without. A short secret must be the whole of it.
func (s Secrets) Betrays(name string) bool {
	return slices.ContainsFunc(s, func(secret string) bool {
		return (secret == name && !isBoolean(secret)) || (len(strings.TrimSpace(secret)) >= minDistinctive && Secrets{secret}.Within(name))
	})
}

// Except returns the secrets that are no part of any text that is public anyway.
func (s Secrets) Except(public []string) Secrets {
	return slices.DeleteFunc(slices.Clone(s), func(secret string) bool {
		return slices.ContainsFunc(public, func(text string) bool { return strings.Contains(text, secret) })
	})
}

// encodings returns the ways in which a provider or its cloud may quote a whole secret.
func encodings(secret string) []string {
	trimmed := strings.TrimSpace(secret)
	if trimmed == "" || isBoolean(trimmed) {
		return nil
	}
	asJSON, _ := json.Marshal(trimmed) //nolint:errchkjson // A string always marshals.
	out := []string{trimmed, unquoted(string(asJSON)), unquoted(strconv.Quote(trimmed)), url.QueryEscape(trimmed), url.PathEscape(trimmed), url.User(trimmed).String()}
	if len(trimmed) >= minInsideWord {
		out = append(out, base64.RawStdEncoding.EncodeToString([]byte(secret)))
	}
	return out
}

func unquoted(quoted string) string { return quoted[1 : len(quoted)-1] }

// isBoolean is for the arguments that providers declare as strings, so as to tell false from unset.
func isBoolean(text string) bool {
	return strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
}

// forms adds the lines of a secret to its encodings, since an error may quote just one.
func forms(secret string) []string {
	out := encodings(secret)
	for line := range strings.Lines(secret) {
		if line = strings.TrimSpace(line); len(line) >= minDistinctive {
			out = append(out, line)
		}
	}
	slices.Sort(out)
	return slices.Compact(out)
}

type span struct{ from, to int }

func find(text, form string, asWord bool) (spans []span) {
	for from := 0; ; from++ {
		i := strings.Index(text[from:], form)
		if i < 0 {
			return spans
		}
		from += i
		if to := from + len(form); !asWord || isWord(text, from, to) {
			spans = append(spans, span{from, to})
		}
	}
}

// outside drops the spans of a form that lie inside a public text, be that quoted or not.
func outside(public []string, text, form string, spans []span) []span {
	for i := 0; i < len(public) && len(spans) > 0; i++ {
		for _, spared := range []string{public[i], unquoted(strconv.Quote(public[i]))} {
			if !strings.Contains(spared, form) {
				continue
			}
			for _, around := range find(text, spared, false) {
				spans = slices.DeleteFunc(spans, func(sp span) bool { return around.from <= sp.from && sp.to <= around.to })
			}
		}
	}
	return spans
}

func isWord(text string, from, to int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:from])
	after, _ := utf8.DecodeRuneInString(text[to:])
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	return !inWord(before) && !inWord(after)
}
