package status

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/planewright/planewright/pkg/internal/manifest"
	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/plugin"
)

var (
	// ownNames matches annotations, the paths of fields, and the placeholder itself.
	ownNames = regexp.MustCompile(`\b(planewright|crossplane)\.io/[a-z-]+|\b(spec\.(for|init)Provider|status\.atProvider)(\.[A-Za-z0-9]+|\[\d+\])*|` + regexp.QuoteMeta(mask.Placeholder))
	// wordsOrQuote matches plain words, or else a quoted value.
	wordsOrQuote = regexp.MustCompile(`[A-Za-z ]+|"(\\.|[^"\\])*"`)
	// nearSecret matches the fields whose text stays masked: a weak password may be the name of its key, and the address of a module may hold one.
	nearSecret = regexp.MustCompile(`(?i)secret(key)?ref$|^module$`)
)

// Text masks a message that may have come from anywhere, and cuts it to size.
func (r *Report) Text(message string) string { return Shorten(r.Mask(message), MaxMessage) }

// Mask masks the secrets in a text, but not inside our own names, in what the resource shows anyway, or in what was masked before.
func (r *Report) Mask(text string) string { return r.maskBut(text, nil) }

func (r *Report) maskBut(text string, own []string) string {
	if r.Secrets.Text(text) == text {
		return text
	}
	r.readObject()
	return r.Secrets.TextBut(text, slices.Concat(own, r.public, ownNames.FindAllString(text, -1)))
}

// readObject is put off until a secret turns up in a text, which is rare.
func (r *Report) readObject() {
	if r.Object == nil || r.objectRead {
		return
	}
	r.objectRead, r.public = true, append(r.public, r.Object.GetName(), r.Object.GetNamespace())
	for _, part := range []manifest.Part{manifest.ForProvider, manifest.InitProvider, manifest.AtProvider} {
		shown, _ := part.Get(r.Object) // What cannot be read stays masked.
		r.Shows(shown)
	}
}

// Shows notes JSON that anyone who can read the resource can read.
func (r *Report) Shows(value any) {
	switch value := value.(type) {
	case nil, bool:
	case map[string]any:
		for key, member := range value {
			// A key is public only as a step of a path.
			if r.public = append(r.public, "."+key, "["+key+"]"); !nearSecret.MatchString(key) {
				r.Shows(member)
			}
		}
	case []any:
		for _, item := range value {
			r.Shows(item)
		}
	default:
		r.public = append(r.public, fmt.Sprint(value))
	}
}

// Masked returns a text whose outside parts are masked already, and keeps this report from masking the rest.
func (r *Report) Masked(text string) string {
	r.public = append(r.public, text)
	return text
}

// Sprintf masks only the arguments, since the format is our own words.
func (r *Report) Sprintf(format string, args ...any) string { return r.Masked(r.word(format, args)) }

func (r *Report) word(format string, args []any) string {
	masked := slices.Clone(args)
	for i, arg := range args {
		switch arg := arg.(type) {
		case error:
			masked[i] = r.explain(arg)
		case []string:
			list := make([]string, len(arg))
			for j, item := range arg {
				list[j] = r.Mask(item)
			}
			masked[i] = list
		case xpv2.ConditionType:
		default:
			if v := reflect.ValueOf(arg); !v.CanInt() && !v.CanUint() {
				masked[i] = r.Mask(fmt.Sprint(arg))
			}
		}
	}
	return fmt.Sprintf(strings.ReplaceAll(format, "%w", "%s"), masked...)
}

// explainedError wraps nothing, so that nothing can print the original.
type explainedError string

func (e explainedError) Error() string { return string(e) }

// Explain returns an error that is fit to be shown, with the manifest's paths and no secret.
func (r *Report) Explain(err error) error {
	if err == nil {
		return nil
	}
	return explainedError(r.Masked(Shorten(r.explain(err), MaxMessage)))
}

// explain masks all of an error that is not known to be our own words.
func (r *Report) explain(err error) string {
	switch err := err.(type) { //nolint:errorlint // Each layer is looked at in turn.
	case explainedError:
		return string(err)
	case *mask.Wording:
		return r.word(err.Format, err.Args)
	case plugin.Diagnostics:
		return r.explainAnswer(err)
	}
	text := err.Error()
	if !is[explainedError](err) && !is[*mask.Wording](err) && !is[plugin.Diagnostics](err) {
		return r.Mask(text)
	}
	// Only our code wraps those errors.
	var out strings.Builder
	for _, inner := range unwrap(err) {
		if before, after, found := strings.Cut(text, inner.Error()); found {
			out.WriteString(r.maskValues(before) + r.explain(inner))
			text = after
		}
	}
	return out.String() + r.maskValues(text)
}

// explainAnswer sorts a provider's errors, which it may find in any order.
func (r *Report) explainAnswer(answer plugin.Diagnostics) string {
	var described []string
	for _, d := range answer {
		if !d.Warning {
			described = append(described, r.Mask(r.Describe(d)))
		}
	}
	slices.Sort(described)
	return strings.Join(slices.Compact(described), "; ")
}

// maskValues masks a text of ours that may have values in it.
func (r *Report) maskValues(text string) string {
	return r.maskBut(text, slices.DeleteFunc(wordsOrQuote.FindAllString(text, -1), func(found string) bool { return found[0] == '"' }))
}

func is[E error](err error) bool {
	_, found := errors.AsType[E](err)
	return found
}

func unwrap(err error) []error {
	if several, ok := err.(interface{ Unwrap() []error }); ok {
		return several.Unwrap()
	} else if one := errors.Unwrap(err); one != nil {
		return []error{one}
	}
	return nil
}
