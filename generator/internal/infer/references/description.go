package references

import (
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
	// lastCollection is from the first path in the text: topic, for projects/{project}/topics/{topic}.
	lastCollection string
}

var (
	choicesWords = []string{"possible values", "valid values", "allowed values", "valid options", "accepted values"}
	pathWords    = []string{
		"self link", "self_link", "selflink", "self-link", "resource name", "resource path", "full name", "fully qualified",
		"fully-qualified", "relative path", " url of", " uri of", " urls of", "resource url", "resource uri", "partial url",
	}
)

func (d *description) read() {
	if d.lower != "" || d.text == "" {
		return
	}
	tokens := strings.Fields(strings.ToLower(d.text))
	d.lower = " " + strings.Join(tokens, " ") + " "
	for _, token := range tokens {
		if d.lastCollection = collectionIn(token); d.lastCollection != "" {
			break
		}
	}
	sentence := d.lower
	for _, label := range []string{" optional.", " required.", " immutable.", " (optional)", " (required)"} {
		sentence = strings.TrimPrefix(sentence, label)
	}
	sentence, _, _ = strings.Cut(sentence, ". ")
	d.opening = strings.FieldsFunc(sentence, isPunctuation)
	for i, word := range d.opening {
		d.opening[i] = singular(word)
	}
}

// collectionIn returns the last collection of a token that is an object's path, and not a link or a choice such as and/or.
func collectionIn(token string) string {
	if !strings.Contains(token, "s/") || strings.Contains(token, "//") {
		return ""
	}
	segments := strings.Split(strings.Trim(token, "'\"`.,;:()/"), "/")
	if len(segments) < 2 || len(segments) < 4 && !strings.ContainsAny(segments[len(segments)-1], "{<[*$") {
		return ""
	}
	collection := segments[len(segments)-2]
	if !strings.HasSuffix(collection, "s") || strings.ContainsFunc(collection, isPunctuation) {
		return ""
	}
	return words{singular(collection)}.key()
}

func isPunctuation(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func (d *description) says(phrases ...string) bool {
	d.read()
	return containsAny(d.lower, phrases...)
}

// opensWith reports whether the first sentence has a word.
func (d *description) opensWith(text string) bool {
	d.read()
	return d.opening.spells(text)
}

// qualifies reports whether the opening has a word shortly before a noun, as in "the Compute Engine network".
func (d *description) qualifies(word, noun string) bool {
	const near = 4
	d.read()
	for i, each := range d.opening {
		if each == noun && d.opening[max(0, i-near):i].spells(word) {
			return true
		}
	}
	return false
}

func (d *description) listsChoices() bool { return d.says(choicesWords...) }

func (d *description) collection() string {
	d.read()
	return d.lastCollection
}

// wantsPath reports whether the value is an object's whole address, and not its short name.
func (d *description) wantsPath() bool { return d.collection() != "" || d.says(pathWords...) }

// isResource reports whether the value is said to be the object itself, as in "A Secret resource".
func (d *description) isResource() bool {
	const brief = 4
	d.read()
	return len(d.opening) <= brief && d.opening.last() == "resource" && !d.says("the resource", "this resource")
}

func (d *description) wantsLink() bool {
	return d.says("self link", "self_link", "selflink", "self-link", " url", " uri")
}

// handle is the first handle that the opening asks for, as in "The ARN of the role".
func (d *description) handle() string {
	d.read()
	const early = 7
	start := d.opening[:min(len(d.opening), early)]
	if i := slices.IndexFunc(start, globalHandles.has); i >= 0 {
		return start[i]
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
