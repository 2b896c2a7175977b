package main

import "testing"

func TestAResourceIsFrozenOnlyWhileItSaysSo(t *testing.T) {
	w := &readiness{ready: map[string]bool{}, frozen: map[string]bool{}}
	frozen := condition{"Synced", "False", "cannot determine creation result - remove the annotation"}
	for i, step := range []struct {
		shows         condition
		ready, frozen int
	}{
		{condition{"Ready", "False", ""}, 0, 0}, {frozen, 0, 1}, {condition{"Ready", "True", ""}, 1, 0}, {frozen, 1, 0},
	} {
		var o watched
		o.Status.Conditions = []condition{step.shows}
		w.note(o)
		if ready, _, _ := w.state(); ready != step.ready || w.countFrozen() != step.frozen {
			t.Errorf("step %d: %d are Ready and %d frozen", i, ready, w.countFrozen())
		}
	}
}
