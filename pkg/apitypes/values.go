package apitypes

import (
	"encoding/json"
	"errors"
	"strconv"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// The types in this file are declared in groups so that controller-gen does not
// take their comments for the description of every field that has none.

// Number is a JSON number, kept as its text. A float64 would round large
// integers, and an int64 has no fractions.
type (
	// +kubebuilder:validation:Type=number
	Number string
)

// Int returns an integer as a Number.
func Int(i int64) Number { return Number(strconv.FormatInt(i, 10)) }

// Float returns a finite floating-point number as a Number.
func Float(f float64) Number { return Number(strconv.FormatFloat(f, 'g', -1, 64)) }

// Int64 returns the number if it is written as an integer that fits.
func (n Number) Int64() (int64, error) { return json.Number(n).Int64() }

// Float64 returns the nearest float64.
func (n Number) Float64() (float64, error) { return json.Number(n).Float64() }

// MarshalJSON writes the number without quotes. The empty Number is 0.
func (n Number) MarshalJSON() ([]byte, error) { return json.Marshal(json.Number(n)) }

// UnmarshalJSON accepts a JSON number, but no string that holds one.
func (n *Number) UnmarshalJSON(data []byte) error {
	if len(data) > 0 && data[0] == '"' {
		return errors.New("expected a number, not a string")
	}
	return json.Unmarshal(data, (*json.Number)(n))
}

// Object is a JSON object whose inside the API server does not check. It stands
// for a subtree that would make a CRD too large.
type (
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	Object struct {
		extv1.JSON `json:",inline"`
	}
)
