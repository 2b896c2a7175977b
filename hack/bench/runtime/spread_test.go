package main

import "testing"

func TestRatiosArePairedByRound(t *testing.T) {
	for _, c := range []struct {
		name       string
		ours, base rounds
		want       string
	}{
		{"a round that was slow for both", rounds{1, 5, 2}, rounds{2, 10, 4}, "0.50"},
		{"only the last round", rounds{3}, rounds{10, 2, 4}, "0.75"},
		{"not the ratio of the medians", rounds{1, 2, 3}, rounds{10, 2, 4}, "0.75 (0.10 to 1.00)"},
		{"a subject with no rounds", nil, rounds{1}, ""},
		{"nothing to divide by", rounds{1}, rounds{0}, ""},
	} {
		if got := c.ours.over(c.base).text(2, ""); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
