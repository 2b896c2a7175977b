package address

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
)

const latest = "latest"

// Constraint is a set of versions. The zero Constraint has all but pre-releases.
type Constraint struct {
	text    string
	allowed version.Constraints
}

// majorOnly finds "~> 4", which to OpenTofu stays below 5, and to the library does not.
var majorOnly = regexp.MustCompile(`(~>\s*v?\d+)\s*(,|$)`)

// ParseConstraint reads a version, a constraint such as "~> 4.1", or "latest".
func ParseConstraint(text string) (Constraint, error) {
	if text = strings.TrimSpace(text); text == "" || text == latest {
		return Constraint{}, nil
	}
	allowed, err := version.NewConstraint(majorOnly.ReplaceAllString(text, "$1.0$2"))
	if err != nil {
		return Constraint{}, fmt.Errorf(`the version %q must be such as 4.3.0, "~> 4.1", ">= 4.1, < 5" or %s`, text, latest)
	}
	return Constraint{text, allowed}, nil
}

func (c Constraint) String() string {
	if c.allowed == nil {
		return latest
	}
	return c.text
}

// Newest returns the highest of the versions that the constraint allows.
func (c Constraint) Newest(versions []string) (string, bool) {
	for _, text := range NewestFirst(versions) {
		v := version.Must(version.NewSemver(text))
		if c.allowed.Check(v) && (c.allowed != nil || v.Prerelease() == "") {
			return text, true
		}
	}
	return "", false
}

// NewestFirst sorts versions, without repeats and without what is no version.
func NewestFirst(texts []string) []string {
	parsed := map[string]*version.Version{}
	var sorted []string
	for _, text := range texts {
		if v, err := version.NewSemver(text); err == nil && parsed[text] == nil {
			parsed[text], sorted = v, append(sorted, text)
		}
	}
	slices.SortStableFunc(sorted, func(a, b string) int { return parsed[b].Compare(parsed[a]) })
	return sorted
}

// IsVersion reports whether text is one version, and so is safe in a path or a URL.
func IsVersion(text string) bool {
	_, err := version.NewSemver(text)
	return err == nil
}
