package main

import (
	"fmt"
	"slices"
)

// rounds has one figure for each round, in their order.
type rounds []float64

func figures[T any](all []T, figure func(T) float64) (r rounds) {
	for _, one := range all {
		r = append(r, figure(one))
	}
	return r
}

// over divides each round by the same round of another subject, since those two met the same machine.
// A subject with fewer rounds had the last ones.
func (r rounds) over(base rounds) (ratios rounds) {
	shared := min(len(r), len(base))
	r, base = r[len(r)-shared:], base[len(base)-shared:]
	for i := range shared {
		if base[i] == 0 {
			return nil
		}
		ratios = append(ratios, r[i]/base[i])
	}
	return ratios
}

// median needs at least one round.
func (r rounds) median() float64 {
	sorted := slices.Sorted(slices.Values(r))
	return (sorted[(len(r)-1)/2] + sorted[len(r)/2]) / 2
}

// text is the median with a unit, and the range if that shows at the given precision.
func (r rounds) text(decimals int, unit string) string {
	if len(r) == 0 {
		return ""
	}
	number := func(n float64) string { return fmt.Sprintf("%.*f", decimals, n) }
	text, low, high := number(r.median())+unit, number(slices.Min(r)), number(slices.Max(r))
	if low == high {
		return text
	}
	return fmt.Sprintf("%s (%s to %s)", text, low, high)
}
