package codec

import (
	"encoding/json"
	"errors"
)

// UnknownText stands for a value that only an apply will tell.
const UnknownText = "(known after apply)"

// Unknown is such a value among parsed JSON. It decodes to an unknown value that is no fault, as one that is unavailable would be.
type Unknown struct{}

// MarshalJSON writes UnknownText.
func (Unknown) MarshalJSON() ([]byte, error) { return json.Marshal(UnknownText) }

// ErrUnknown is for a Decoder's Secret to return, if an apply will write that Secret.
var ErrUnknown = errors.New("the value is known after apply")
