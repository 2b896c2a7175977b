package model

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/planewright/planewright/pkg/schema"
)

// Upper bounds on what the parts of a CRD take as JSON, beyond names and descriptions.
const (
	envelopeSize   = 10_000
	fieldSize      = len(`"":{"description":"","type":"boolean"},`)
	collectionSize = len(`"type":"object","additionalProperties":{},"x-kubernetes-map-type":"granular",`)
	freeFormSize   = len(`"x-kubernetes-preserve-unknown-fields":true,`)
	requiredSize   = len(`"required":[""],"x-kubernetes-validations":[{"rule":"","message":""}],`)
	secretSize     = 600
	referenceSize  = 4000
)

// jsonSize is an upper bound on the length of text inside a JSON string.
func jsonSize(text string) int {
	size := len(text)
	for i := range len(text) {
		switch text[i] {
		case '<', '>', '&':
			size += len(`\u003c`) - 1
		case '"', '\\', '\n', '\t':
			size++
		}
	}
	return size
}

// measure fills in the sizes of the nodes, and returns their sum.
func measure(nodes []*node) (total int) {
	for _, n := range nodes {
		size := fieldSize + len(n.JSON) + jsonSize(n.doc)
		for _, r := range n.References {
			size += referenceSize + 2*len(r.Selector+r.Kind+n.JSON)
		}
		if rule, ok := n.requiredWhereItIs(); ok {
			size += requiredSize + len(n.JSON) + jsonSize(rule.Rule+rule.Message)
		}
		shape := n.Schema.Shape
		for ; shape.Kind.IsCollection(); shape = shape.Elem {
			size += collectionSize
		}
		if n.Secret {
			size += secretSize
		} else if !shape.Kind.IsPrimitive() {
			size += freeFormSize
		}
		n.size, n.innerSize = size*bits.OnesCount8(uint8(n.Views)), measure(n.children)
		total += n.size + n.innerSize
	}
	return total
}

// collapse makes the deepest objects free-form until the rest fits in room. It
// returns them, or false if not even the top level fits.
func collapse(top []*node, room int) (collapsed []*node, fits bool) {
	if measure(top) <= room {
		return nil, true
	}
	// parents is the deepest level that fits with everything inside it collapsed.
	var parents []*node
	for level := top; ; {
		size := 0
		var next []*node
		for _, n := range level {
			size, next = size+n.size, append(next, n.children...)
		}
		if size > room {
			break
		}
		parents, level, room = level, next, room-size
	}
	if parents == nil {
		return nil, false
	}
	// Small objects at that level are not the cause, so they stay while there is room.
	bySize := slices.SortedStableFunc(slices.Values(parents), func(a, b *node) int { return cmp.Compare(a.innerSize, b.innerSize) })
	for _, n := range bySize {
		if n.innerSize <= room {
			room -= n.innerSize
		} else {
			n.collapsed = n.Schema.Shape.Innermost().Kind == schema.Object
		}
	}
	return slices.DeleteFunc(slices.Clone(parents), func(n *node) bool { return !n.collapsed }), true
}

// MayCollapse reports whether a kind with so many references could be too large for a CRD. It errs towards yes, and needs no walk.
func MayCollapse(body *schema.Shape, references int) bool {
	const longName = 100
	room := MaxCRDSize - envelopeSize - references*2*(referenceSize+2*longName)
	var take func(object *schema.Shape)
	take = func(object *schema.Shape) {
		for _, f := range object.Fields {
			if room -= 3 * (fieldSize + collectionSize + freeFormSize + longName + jsonSize(f.Description)); room >= 0 {
				take(f.Shape.Innermost())
			}
		}
	}
	take(body)
	return room < 0
}
