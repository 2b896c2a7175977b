package lifecycle

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/schema"
)

// propose returns the state that a plan starts from: config, with the prior value
// of each computed attribute that config leaves null. Config alone decides which
// members a collection has. prior must be wholly known.
func propose(shape *schema.Shape, prior, config cty.Value) cty.Value {
	if prior.IsNull() || !values.Present(config) {
		return config
	}
	switch shape.Kind {
	case schema.Object:
		members := make(map[string]cty.Value, len(shape.Fields))
		for _, f := range shape.Fields {
			members[f.Name] = proposeField(f, prior.GetAttr(f.Name), config.GetAttr(f.Name))
		}
		return cty.ObjectVal(members)
	case schema.Map, schema.List:
		return values.Transform(config, func(key, member cty.Value) cty.Value {
			return propose(shape.Elem, values.At(prior, cty.IndexPath(key)), member)
		})
	default:
		return proposeSet(shape.Elem, prior, config)
	}
}

func proposeField(f *schema.Field, prior, config cty.Value) cty.Value {
	switch {
	case f.Computed && config.IsNull():
		// Only a configuration can have set a member that is not computed, so it was removed.
		if f.Optional && nests(f) && wasConfigured(f.Shape, prior) {
			return config
		}
		return prior
	case nests(f) && values.Present(config) && holds(f.Shape, isComputed):
		return propose(f.Shape, prior, config)
	default:
		return config
	}
}

func wasConfigured(shape *schema.Shape, v cty.Value) bool {
	if shape.Kind != schema.Object {
		return slices.ContainsFunc(values.Items(v), func(item cty.Value) bool { return wasConfigured(shape.Elem, item) })
	}
	return slices.ContainsFunc(shape.Fields, func(f *schema.Field) bool {
		member := values.Attr(v, f.Name)
		return !member.IsNull() && (!f.Computed || (nests(f) && wasConfigured(f.Shape, member)))
	})
}

// proposeSet pairs each member with the first unused prior member that it could have become.
func proposeSet(elem *schema.Shape, prior, config cty.Value) cty.Value {
	unused := map[string][]cty.Value{}
	for _, member := range values.Items(prior) {
		key := pairingKey(elem, member)
		unused[key] = append(unused[key], member)
	}
	members := values.Items(config)
	for i, member := range members {
		key := pairingKey(elem, member)
		candidates := unused[key]
		if at := slices.IndexFunc(candidates, func(c cty.Value) bool { return couldBecome(elem, member, c) }); at >= 0 {
			members[i] = propose(elem, candidates[at], member)
			unused[key] = slices.Delete(candidates, at, at+1)
		}
	}
	return values.Sequence(config.Type(), members)
}

// pairingKey is equal for members that can pair, so that large sets are not compared all against all.
func pairingKey(elem *schema.Shape, member cty.Value) string {
	var key strings.Builder
	for _, f := range elem.Fields {
		if !f.Computed && f.Shape.Kind.IsPrimitive() {
			key.WriteString(values.Text(member, f.Name))
			key.WriteByte(0)
		}
	}
	return key.String()
}

// couldBecome reports whether prior differs from config only in computed attributes
// that config leaves null. As in Terraform, only what prior holds is compared,
// and a set inside must be equal.
func couldBecome(shape *schema.Shape, config, prior cty.Value) bool {
	switch {
	case shape.Kind == schema.Set || !config.IsKnown():
		return config.RawEquals(prior)
	case prior.IsNull():
		return true
	case shape.Kind == schema.Object:
		return !config.IsNull() && !slices.ContainsFunc(shape.Fields, func(f *schema.Field) bool {
			return !fieldCouldBecome(f, config.GetAttr(f.Name), prior.GetAttr(f.Name))
		})
	case shape.Kind == schema.Map:
		entries := values.Entries(config)
		for key, before := range values.Entries(prior) {
			if entry, written := entries[key]; !written || !couldBecome(shape.Elem, entry, before) {
				return false
			}
		}
		return true
	default:
		items, before := values.Items(config), values.Items(prior)
		return len(items) >= len(before) && slices.EqualFunc(items[:len(before)], before, func(item, was cty.Value) bool {
			return couldBecome(shape.Elem, item, was)
		})
	}
}

func fieldCouldBecome(f *schema.Field, config, prior cty.Value) bool {
	if nests(f) || f.Shape.Kind == schema.Set {
		return couldBecome(f.Shape, config, prior)
	}
	return (f.Computed && config.IsNull()) || config.RawEquals(prior)
}
