package plugin

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
)

// ErrNotSent marks the error of a call that provably never reached the provider.
var ErrNotSent = errors.New("the provider was not called")

func notSent(cause error) error { return fmt.Errorf("%w: %w", ErrNotSent, cause) }

// Diagnostic is an error or a warning from a provider. It may quote secrets.
type Diagnostic struct {
	Warning         bool
	Summary, Detail string
	// Path is the argument at fault, if any. It ends at the first set.
	Path cty.Path
}

// String returns the summary and the detail.
func (d Diagnostic) String() string {
	if d.Detail == "" || d.Detail == d.Summary {
		return d.Summary
	}
	return d.Summary + ": " + d.Detail
}

// Diagnostics is the error of a call that the provider answered.
type Diagnostics []Diagnostic //nolint:errname // It also holds warnings.

func (ds Diagnostics) Error() string {
	texts := make([]string, len(ds))
	for i, d := range ds {
		texts[i] = d.String()
	}
	return strings.Join(texts, "; ")
}

// report hands the warnings to warn, and returns the errors.
func report(warn func(Diagnostic), all []*tfprotov6.Diagnostic) error {
	var errs Diagnostics
	for _, raw := range all {
		if raw == nil {
			continue
		}
		d := Diagnostic{
			Warning: raw.Severity == tfprotov6.DiagnosticSeverityWarning,
			Summary: raw.Summary, Detail: raw.Detail, Path: pathOf(raw.Attribute),
		}
		if !d.Warning {
			errs = append(errs, d)
		} else if warn != nil {
			warn(d)
		}
	}
	if errs == nil {
		return nil
	}
	return errs
}

// reportOrDeferred is report for the calls that a provider could defer, which we never allow.
func reportOrDeferred(warn func(Diagnostic), all []*tfprotov6.Diagnostic, deferred *tfprotov6.Deferred) error {
	if err := report(warn, all); err != nil || deferred == nil {
		return err
	}
	return Diagnostics{{Summary: "The provider deferred the call, which was not allowed", Detail: deferred.Reason.String()}}
}

// pathOf stops at a member of a set, as the wire format does.
func pathOf(raw *tftypes.AttributePath) cty.Path {
	var path cty.Path
	for _, step := range raw.Steps() {
		switch step := step.(type) {
		case tftypes.AttributeName:
			path = path.GetAttr(string(step))
		case tftypes.ElementKeyString:
			path = path.IndexString(string(step))
		case tftypes.ElementKeyInt:
			path = path.IndexInt(int(step))
		default:
			return path
		}
	}
	return path
}
