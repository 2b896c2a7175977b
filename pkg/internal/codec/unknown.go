package codec

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
)

// UnknownText stands for a value that only an apply will tell.
const UnknownText = "(known after apply)"

// Unknown is such a value among parsed JSON. It decodes to an unknown value that is no fault, as one that is unavailable would be.
type Unknown struct{}

// MarshalJSON writes UnknownText.
func (Unknown) MarshalJSON() ([]byte, error) { return json.Marshal(UnknownText) }

// ErrUnknown is for a Decoder's Secret to return, if an apply will write that Secret.
var ErrUnknown = errors.New("the value is known after apply")

// StandIns take the place of Unknown in a preview, for code that cannot be given one. What it makes
// differently of the two is unknown too. They are text that is also a number.
var StandIns = [2]string{"7301", "8412"}

// Copy returns a deep copy of a JSON object, with unknown in the place of each Unknown.
func Copy(object map[string]any, unknown any) map[string]any {
	members := make(map[string]any, len(object))
	for key, member := range object {
		members[key] = copyOf(member, unknown)
	}
	return members
}

func copyOf(raw, unknown any) any {
	switch raw := raw.(type) {
	case Unknown:
		return unknown
	case map[string]any:
		return Copy(raw, unknown)
	case []any:
		items := make([]any, len(raw))
		for i, item := range raw {
			items[i] = copyOf(item, unknown)
		}
		return items
	default:
		return raw
	}
}

// HoldsUnknown reports whether parsed JSON has an Unknown anywhere.
func HoldsUnknown(raw any) bool {
	switch raw := raw.(type) {
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(raw)), HoldsUnknown)
	case []any:
		return slices.ContainsFunc(raw, HoldsUnknown)
	default:
		return raw == Unknown{}
	}
}
