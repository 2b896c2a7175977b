package background

import (
	"cmp"
	"fmt"
	"slices"
	"testing"
	"time"
)

var noon = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

type seated struct {
	Seat
	name string
	wait time.Duration
}

// seatAll gives the logins their resources in turns, and returns those in the order of their next polls.
func seatAll(table *Timetable, counts ...int) (all []*seated) {
	for i := range slices.Max(counts) {
		for login, count := range counts {
			if i < count {
				all = append(all, &seated{name: fmt.Sprint(login)})
			}
		}
	}
	for range 2 {
		for _, s := range all {
			s.wait = table.Wait(&s.Seat, s.name, noon, time.Hour)
		}
	}
	slices.SortFunc(all, func(a, b *seated) int { return cmp.Compare(a.wait, b.wait) })
	return all
}

func TestLoginsTakeTurnsIfTheyWouldTakeAllInstances(t *testing.T) {
	all := seatAll(&Timetable{Instances: 101}, append(slices.Repeat([]int{10, 45}, 50), 3000)...)
	turns := slices.CompactFunc(all, func(a, b *seated) bool { return a.name == b.name })
	// The interval may begin in the middle of one login's turn.
	if len(turns) != 101 && len(turns) != 102 {
		t.Errorf("101 logins take %d turns", len(turns))
	}
}

func TestPollsAreSpreadOverTheInterval(t *testing.T) {
	for _, counts := range [][]int{{12000}, {6000, 6000}, slices.Repeat([]int{300}, 40), slices.Repeat([]int{10}, 1200)} {
		var quarters [4]int
		for _, s := range seatAll(&Timetable{Instances: 16}, counts...) {
			quarters[s.wait%time.Hour/(15*time.Minute)]++
		}
		if slices.Min(quarters[:]) < 2500 || slices.Max(quarters[:]) > 3500 {
			t.Errorf("%d logins: the quarters have %v polls", len(counts), quarters)
		}
	}
}

func TestALoginWithAnInstanceOfItsOwnHasTheWholeInterval(t *testing.T) {
	quarters := map[string][4]int{}
	for _, s := range seatAll(&Timetable{Instances: 11}, slices.Repeat([]int{2000}, 10)...) {
		of := quarters[s.name]
		of[s.wait%time.Hour/(15*time.Minute)]++
		quarters[s.name] = of
	}
	for name, of := range quarters {
		if slices.Min(of[:]) < 350 || slices.Max(of[:]) > 650 {
			t.Errorf("the quarters of login %s have %v polls", name, of)
		}
	}
}

func TestAResourceIsPolledOnceInAnInterval(t *testing.T) {
	for _, table := range []*Timetable{{Instances: 1}, {Instances: 16}} {
		for _, s := range seatAll(table, 25, 3) {
			if got := table.Wait(&s.Seat, s.name, noon.Add(s.wait+time.Second), time.Hour); got != time.Hour-time.Second {
				t.Errorf("with %d instances, a poll that took a second is followed by a wait of %v", table.Instances, got)
			}
		}
	}
}

func TestUntilShare(t *testing.T) {
	for share, want := range map[float64]time.Duration{0: time.Hour, 0.03125: time.Hour + 112500*time.Millisecond, 0.25: 15 * time.Minute, 1.5: 30 * time.Minute} {
		if got := untilShare(share, noon, time.Hour); got != want {
			t.Errorf("%v: got %v, want %v", share, got, want)
		}
	}
}

func TestATimetableForgetsThoseWhoLeaveOrMove(t *testing.T) {
	table := &Timetable{}
	all := seatAll(table, 5, 5)
	for _, s := range all[1:] {
		table.Leave(&s.Seat)
		table.Leave(&s.Seat)
	}
	table.Wait(&all[0].Seat, "other", noon, time.Hour)
	if len(table.byName) != 1 || len(table.order) != 1 || table.seats != 1 {
		t.Errorf("it has %v, %v and %d seats", table.byName, table.order, table.seats)
	}
}
