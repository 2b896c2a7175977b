package example

import (
	"regexp"
	"strconv"
	"strings"
)

// This file reads values out of descriptions. It looks for a cue first, since a regular expression over every description is slow.

var (
	listCues = []string{
		"possible values", "valid values", "allowed values", "supported values", "accepted values", "acceptable values", "available values",
		"valid options", "values are", "options are", "be one of", "one of:", "be either", "can be `", "can be '", `can be "`,
	}
	showCues = []string{"for example", "e.g.", "eg.", "example:", "examples:", "such as", "defaults to", "default value is", "default is"}

	lead   = regexp.MustCompile(`^(?:[\s:,\[(*-]|(?:are|is|includes?|currently|the following|following|values)\b)*`)
	quoted = regexp.MustCompile("^[`'\"]+([^`'\"\\s{}<>\\[\\]]+)[`'\"]+")
	// bare wants what follows an item of a list, so as not to take the start of a sentence.
	bare   = regexp.MustCompile(`^([A-Z][A-Z0-9_]+\b|\w[\w.-]*)(,| or | and |\.\s|\.?$|\))|^([A-Z][A-Z0-9_]+)\b`)
	joiner = regexp.MustCompile(`^(?:[\s,*-]|(?:or|and)\b)*`)
	bounds = regexp.MustCompile(`(?:between|from|range(?: of| is)?:?) \[?(\d+)(?: and | to |-| - |, ?)(\d+)|(?:at least|minimum(?: value)?(?: of| is)) (\d+)`)
)

// after returns what follows the first of the cues that a description has. A cue's quote is left in.
func after(description string, cues []string) string {
	lower := []byte(description)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	text := string(lower)
	for _, cue := range cues {
		if at := strings.Index(text, cue); at >= 0 {
			rest := description[at+len(strings.TrimRight(cue, "`'\"")):]
			return rest[len(lead.FindString(rest)):]
		}
	}
	return ""
}

// item returns the value that a text starts with, or nothing.
func item(text string) (value, rest string) {
	if text == "" {
		return "", ""
	}
	if m := quoted.FindStringSubmatch(text); m != nil {
		return strings.TrimSuffix(m[1], "."), text[len(m[0]):]
	}
	if m := bare.FindStringSubmatch(text); m != nil {
		value = m[1] + m[3]
		return strings.TrimSuffix(value, "."), text[len(value):]
	}
	return "", ""
}

// firstListed returns the first of the values that a description allows, other than one that stands for no value.
func firstListed(description string) string {
	value, rest := item(after(description, listCues))
	for containsAny(strings.ToUpper(value), "UNSPECIFIED", "UNKNOWN") {
		value, rest = item(rest[len(joiner.FindString(rest)):])
	}
	return value
}

// firstShown returns the value that a description gives as an example or a default.
func firstShown(description string) string {
	text := after(description, showCues)
	value, _ := item(text)
	switch user, _, isAddress := strings.Cut(value, "@"); {
	case strings.Contains(value, "*"):
		return ""
	case isAddress:
		// An example must not give rights to an account that someone may have.
		return user + "@" + domain
	case strings.HasPrefix(text, value) && !strings.ContainsAny(value, "0123456789._-"):
		// A plain word is more often prose than a value.
		return ""
	default:
		return value
	}
}

// bounded moves a number to the lower bound that a description gives, if it is out of bounds.
func bounded(value int, description string) int {
	m := bounds.FindStringSubmatch(description)
	if m == nil {
		return value
	}
	low, lowErr := strconv.Atoi(m[1] + m[3])
	high, highErr := strconv.Atoi(m[2])
	if lowErr == nil && (value < low || (highErr == nil && value > high)) {
		return low
	}
	return value
}
