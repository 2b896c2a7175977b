package upjet

import "encoding/json"

// asUpjets returns a copy of values as upjet's functions get them: without nulls, and with numbers as float64.
func asUpjets(values map[string]any) map[string]any { return withNumbers(values, asFloat) }

func asFloat(n json.Number) any {
	number, _ := n.Float64() // It is one that JSON can hold.
	return number
}

// asInLogin gives a whole number the type that a login function writes it in.
func asInLogin(n json.Number) any {
	if whole, err := n.Int64(); err == nil {
		return int(whole)
	}
	return asFloat(n)
}

func withNumbers(values map[string]any, number func(json.Number) any) map[string]any {
	object := make(map[string]any, len(values))
	for name, v := range values {
		if v != nil {
			object[name] = valueWithNumbers(v, number)
		}
	}
	return object
}

func valueWithNumbers(v any, number func(json.Number) any) any {
	switch v := v.(type) {
	case json.Number:
		return number(v)
	case map[string]any:
		return withNumbers(v, number)
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = valueWithNumbers(item, number)
		}
		return items
	default:
		return v
	}
}
