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

// Secrets is a list of secret values.
type Secrets []string

// Text returns text with every secret masked, also where it is quoted or encoded.
func (s Secrets) Text(text string) string {
	var spans []span
	for _, secret := range s {
		for _, form := range forms(secret) {
			spans = append(spans, find(text, form, len(form) < minInsideWord)...)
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
		return secret == name || (len(strings.TrimSpace(secret)) >= minDistinctive && Secrets{secret}.Within(name))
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
	if trimmed == "" {
		return nil
	}
	asJSON, _ := json.Marshal(trimmed) //nolint:errchkjson // A string always marshals.
	asGo := strconv.Quote(trimmed)
	out := []string{trimmed, string(asJSON[1 : len(asJSON)-1]), asGo[1 : len(asGo)-1], url.QueryEscape(trimmed), url.PathEscape(trimmed), url.User(trimmed).String()}
	if len(trimmed) >= minInsideWord {
		out = append(out, base64.RawStdEncoding.EncodeToString([]byte(secret)))
	}
	return out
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

func isWord(text string, from, to int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:from])
	after, _ := utf8.DecodeRuneInString(text[to:])
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	return !inWord(before) && !inWord(after)
}
