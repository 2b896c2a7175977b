package references

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// description is what the schema or the documentation says of an argument. It is read only when asked.
type description struct {
	text  string
	lower string
	// opening is the words of the first sentence.
	opening words
}

var (
	// pathPattern finds the last collection in a format such as projects/{project}/topics/{topic}.
	pathPattern  = regexp.MustCompile(`([A-Za-z]+)/(\{+[\w -]+\}+|<[\w -]+>|\[[\w -]+\]|\$\{?\w+\}?|\*)`)
	choicesWords = []string{"possible values", "valid values", "one of:", "allowed values", "valid options", "accepted values"}
	longWords    = []string{"self link", "self_link", "selflink", "self-link", "resource name", "resource path", "full name", "fully qualified", "fully-qualified", "full path", "relative path", " url of", " uri of", "urls of", "resource url", "resource uri", "partial url"}
)

func (d *description) read() {
	if d.lower != "" || d.text == "" {
		return
	}
	d.lower = " " + strings.Join(strings.Fields(strings.ToLower(d.text)), " ") + " "
	sentence := d.lower
	for _, label := range []string{" optional.", " required.", " immutable.", " (optional)", " (required)"} {
		sentence = strings.TrimPrefix(sentence, label)
	}
	sentence, _, _ = strings.Cut(sentence, ". ")
	d.opening = strings.FieldsFunc(sentence, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for i, word := range d.opening {
		d.opening[i] = singular(word)
	}
}

func (d *description) says(phrases ...string) bool {
	d.read()
	return containsAny(d.lower, phrases...)
}

func (d *description) opensWith(text string) bool {
	d.read()
	return d.opening.spells(text)
}

func (d *description) listsChoices() bool { return d.says(choicesWords...) }

// collection is the last collection in the first path that the description shows, such as topic.
func (d *description) collection() string {
	if !containsAny(d.text, "/{", "/<", "/[", "/$", "/*") {
		return ""
	}
	var last string
	end := -1
	for _, at := range pathPattern.FindAllStringSubmatchIndex(d.text, -1) {
		if end >= 0 && strings.ContainsAny(d.text[end:at[0]], " \n") {
			break
		}
		last, end = d.text[at[2]:at[3]], at[1]
	}
	return singular(strings.ToLower(last))
}

// wantsPath reports whether the value is an object's whole address, and not its short name.
func (d *description) wantsPath() bool { return d.collection() != "" || d.says(longWords...) }

// handle is the first handle that the opening asks for, as in "The ARN of the role".
func (d *description) handle() string {
	d.read()
	const early = 7
	start := d.opening[:min(len(d.opening), early)]
	if slices.Contains(start, "arn") {
		return "arn"
	}
	if i := slices.IndexFunc(start, handles.has); i >= 0 {
		return start[i]
	}
	return ""
}

// pointsElsewhere reports whether the value is said to stand for an object.
func (d *description) pointsElsewhere() bool {
	return d.says("reference to") || d.wantsPath() || d.handle() != ""
}
