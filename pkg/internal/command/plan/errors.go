package plan

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/command/readonly"
)

var (
	// nextField matches where a message goes on to the fault of another field.
	nextField = regexp.MustCompile(`(; |\n)spec\.`)
	fieldPath = regexp.MustCompile(`\bspec(\.\w+|\[[^]]*\])+`)
	// namedAnnotation matches the fault of an annotation, and not the advice to set one.
	namedAnnotation = regexp.MustCompile(`^the annotation (planewright\.io/[a-z-]+)`)
)

// errorsIn takes a message apart, and gives each fault the line of the field that it names.
func (it *item) errorsIn(message string) (errs []Error) {
	for part := range strings.SplitSeq(nextField.ReplaceAllString(message, "\x00spec."), "\x00") {
		path := fieldPath.FindString(part)
		if match := namedAnnotation.FindStringSubmatch(part); match != nil {
			path = "metadata.annotations." + match[1]
		}
		for _, n := range it.needs {
			if n.target.goes() {
				part = strings.Replace(part, fmt.Sprintf("%q, which does not exist", n.target.Key.Name), fmt.Sprintf("%q, which is pruned", n.target.Key.Name), 1)
			}
		}
		errs = append(errs, it.errorAt(path, strings.TrimPrefix(part, "invalid arguments: ")))
	}
	return errs
}

func (it *item) errorAt(path, message string) Error {
	return Error{it.document.At(path), it.String(), message}
}

func (it *item) fail(err error) {
	it.errors, it.object = append(it.errors, it.errorAt("", err.Error())), nil
}

// checkRecords warns of a wrong --record-namespace, under which plans would be made from the status alone.
func (p *planner) checkRecords(ctx context.Context) {
	missing := 0
	for _, it := range p.items {
		if slot := p.Records.Slot(it.Kind, it.Key); it.live != nil && it.role != bystander {
			stored, _, err := slot.Load(ctx)
			if stored == nil && err == nil && annotation.TraceOf(it.live).By != "" && (annotation.Marks{Object: it.live, RecordName: slot.Name()}).Ours() {
				missing++
			}
		}
	}
	if missing > 0 {
		p.warn("The namespace %s lacks the records of %s, so their plans may be wrong. If the provider keeps its records elsewhere, set --record-namespace.",
			p.RecordNamespace, readonly.Count(missing, "resource"))
	}
}

func (p *planner) warn(format string, args ...any) {
	p.result.Warnings = append(p.result.Warnings, fmt.Sprintf(format, args...))
}
