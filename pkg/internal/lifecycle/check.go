package lifecycle

import (
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/plugin"
	"github.com/planewright/planewright/pkg/schema"
)

var errUnknownConfig = fmt.Errorf("%w: some of the arguments are not available yet", plugin.ErrNotSent)

// checkReady is checkConfig for a call that cannot take unknown values.
func checkReady(body *schema.Shape, config cty.Value) error {
	if !config.IsWhollyKnown() {
		return errUnknownConfig
	}
	return checkConfig(body, config)
}

// checkConfig enforces what core enforces while it decodes, and so providers need
// not: required arguments and the counts of blocks. config must be Complete.
func checkConfig(body *schema.Shape, config cty.Value) error {
	if faults := configFaults(body, nil, false, config); faults != nil {
		return faults
	}
	return nil
}

// configFaults checks v at path. Inside a set the path stays that of the set.
func configFaults(shape *schema.Shape, path cty.Path, inSet bool, v cty.Value) (faults plugin.Diagnostics) {
	if !values.Present(v) {
		return nil
	}
	if shape.Kind != schema.Object {
		inSet = inSet || shape.Kind == schema.Set
		for key, member := range v.Elements() {
			at := path
			if !inSet {
				at = path.Index(key)
			}
			faults = append(faults, configFaults(shape.Elem, at, inSet, member)...)
		}
		return faults
	}
	for _, f := range shape.Fields {
		member, at := v.GetAttr(f.Name), path
		if !inSet {
			at = path.GetAttr(f.Name)
		}
		if summary, detail := fieldFault(f, member); summary != "" {
			faults = append(faults, plugin.Diagnostic{Summary: summary, Detail: detail, Path: at})
		}
		if nests(f) && (f.Form != schema.GroupBlock || !member.RawEquals(emptyBlock(f))) {
			faults = append(faults, configFaults(f.Shape, at, inSet, member)...)
		}
	}
	return faults
}

func fieldFault(f *schema.Field, v cty.Value) (summary, detail string) {
	switch {
	case f.Required && v.IsNull():
		return "Missing required argument", fmt.Sprintf("%q must be set", f.Name)
	case !f.IsBlock() || f.Shape.Kind == schema.Object || !values.Present(v):
		return "", ""
	case v.LengthInt() < f.MinItems:
		return "Too few blocks", fmt.Sprintf("%q needs at least %d, and has %d", f.Name, f.MinItems, v.LengthInt())
	case f.MaxItems > 0 && v.LengthInt() > f.MaxItems && v.IsWhollyKnown():
		return "Too many blocks", fmt.Sprintf("%q allows at most %d, and has %d", f.Name, f.MaxItems, v.LengthInt())
	default:
		return "", ""
	}
}

// checkPlanned returns the first place where a plan contradicts its configuration.
// The members of a set cannot be paired with what they came from, so they pass.
func checkPlanned(shape *schema.Shape, path cty.Path, prior, config, planned cty.Value) plugin.Diagnostics {
	switch {
	case !config.IsKnown():
		return nil
	case !planned.IsKnown():
		return providerFault("a plan", path, "it made a configured value unknown")
	case config.IsNull() != planned.IsNull():
		return providerFault("a plan", path, "it is null in only one of the plan and the configuration")
	case config.IsNull() || shape.Kind == schema.Set:
		return nil
	case shape.Kind == schema.Object:
		for _, f := range shape.Fields {
			if fault := checkPlannedField(f, path, values.Attr(prior, f.Name), config.GetAttr(f.Name), planned.GetAttr(f.Name)); fault != nil {
				return fault
			}
		}
		return nil
	case config.LengthInt() != planned.LengthInt():
		return providerFault("a plan", path, "it changed the number of items")
	}
	for key, member := range config.Elements() {
		step := cty.IndexPath(key)
		if fault := checkPlanned(shape.Elem, path.Index(key), values.At(prior, step), member, values.At(planned, step)); fault != nil {
			return fault
		}
	}
	return nil
}

func checkPlannedField(f *schema.Field, parent cty.Path, prior, config, planned cty.Value) plugin.Diagnostics {
	switch {
	case f.WriteOnly, f.Computed && config.IsNull(), config.IsNull() && planned.IsNull(), planned.RawEquals(config):
		return nil
	case !f.IsBlock() && !prior.IsNull() && !config.IsNull() && planned.RawEquals(prior):
		// The provider holds the two to mean the same.
		return nil
	case nests(f):
		return checkPlanned(f.Shape, parent.GetAttr(f.Name), prior, config, planned)
	case !config.IsWhollyKnown() && !planned.IsWhollyKnown():
		return nil
	default:
		return providerFault("a plan", parent.GetAttr(f.Name), "the planned value is neither the configured nor the prior one")
	}
}

// checkApplied returns the first place where a result is not what was planned.
// applied must be wholly known.
func checkApplied(path cty.Path, planned, applied cty.Value) plugin.Diagnostics {
	switch {
	case !planned.IsKnown():
		if fits := planned.Range().Includes(applied); !fits.IsKnown() || fits.True() {
			return nil
		}
	case same(planned, applied):
		return nil
	case comparableParts(planned, applied):
		return checkAppliedParts(path, planned, applied)
	}
	return providerFault("an apply", path, "the value is not the one that it planned")
}

func comparableParts(planned, applied cty.Value) bool {
	switch {
	case planned.IsNull() || applied.IsNull() || !planned.CanIterateElements() || !applied.CanIterateElements():
		return false
	case planned.Type().IsSetType():
		// Members merge when their unknown parts turn out equal.
		return !planned.IsWhollyKnown() && applied.LengthInt() <= planned.LengthInt()
	case planned.Type().IsMapType() || planned.Type().IsObjectType():
		return slices.Equal(slices.Sorted(maps.Keys(values.Entries(planned))), slices.Sorted(maps.Keys(values.Entries(applied))))
	default:
		return applied.LengthInt() == planned.LengthInt()
	}
}

func checkAppliedParts(path cty.Path, planned, applied cty.Value) plugin.Diagnostics {
	if planned.Type().IsSetType() {
		return nil
	}
	for key, part := range planned.Elements() {
		at := path.Index(key)
		if planned.Type().IsObjectType() {
			at = path.GetAttr(key.AsString())
		}
		if fault := checkApplied(at, part, values.At(applied, at[len(path):])); fault != nil {
			return fault
		}
	}
	return nil
}

// same is false where unknown values leave it open.
func same(a, b cty.Value) bool {
	equal := a.Equals(b)
	return equal.IsKnown() && equal.True()
}
