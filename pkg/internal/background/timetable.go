package background

import (
	"math/rand/v2"
	"slices"
	"sync"
	"time"
)

const (
	// groupSize is about how many polls begin together. It is as many calls as Terraform makes at once.
	groupSize = 10
	// leeway is the share of its interval by which a poll may be late.
	leeway = 0.05
)

// Timetable says when each resource is polled. It spreads the polls of each login over their whole interval, since
// clouds throttle by account. But if there are too many logins for the instances of the Terraform provider, they take
// turns, so that each starts one only once in an interval.
type Timetable struct {
	// Instances is how many there may be.
	Instances int

	mu sync.Mutex
	// offset is a share of the interval. It keeps processes from polling in step.
	offset float64
	byName map[string]*login
	order  []*login
	// seats is the count of all, or zero if that has changed.
	seats int
}

type login struct {
	name string
	// before counts the seats of the logins that come before this one.
	seats, before int
}

// Seat is one resource's place in a timetable. The zero value has none.
type Seat struct {
	login *login
	// rank is its place among those of its login, from 0 to 1.
	rank float64
}

// Wait seats a resource under a login, and returns the time until its next poll.
func (t *Timetable) Wait(seat *Seat, name string, now time.Time, interval time.Duration) time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	if seat.login == nil || seat.login.name != name {
		t.leave(seat)
		t.enter(seat, name)
	}
	if t.seats == 0 {
		for _, l := range t.order {
			l.before, t.seats = t.seats, t.seats+l.seats
		}
	}
	l := seat.login
	groups := (l.seats + groupSize - 1) / groupSize
	group, start := int(seat.rank*float64(groups)), float64(l.before)/float64(t.seats)
	share := (float64(group) + start) / float64(groups)
	// One instance is left for a spare, or for a login that has no seats.
	if len(t.order) >= t.Instances {
		share = start + float64(group*l.seats/groups)/float64(t.seats)
	}
	return untilShare(t.offset+share, now, interval)
}

// untilShare returns the time until some share of an interval has next gone by. A moment that is very near counts as just missed.
func untilShare(share float64, now time.Time, interval time.Duration) time.Duration {
	wait := (time.Duration(share*float64(interval)) + interval - time.Duration(now.UnixNano())%interval) % interval
	if float64(wait) <= leeway*float64(interval) {
		wait += interval
	}
	return wait
}

func (t *Timetable) enter(seat *Seat, name string) {
	if t.byName == nil {
		t.byName, t.offset = map[string]*login{}, rand.Float64() //nolint:gosec // It is no secret.
	}
	if t.byName[name] == nil {
		t.byName[name] = &login{name: name}
		t.order = append(t.order, t.byName[name])
	}
	*seat, t.seats = Seat{t.byName[name], rand.Float64()}, 0 //nolint:gosec // It is no secret.
	seat.login.seats++
}

// Leave gives up a seat.
func (t *Timetable) Leave(seat *Seat) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.leave(seat)
}

func (t *Timetable) leave(seat *Seat) {
	left := seat.login
	if left == nil {
		return
	}
	*seat, t.seats = Seat{}, 0
	if left.seats--; left.seats == 0 {
		delete(t.byName, left.name)
		t.order = slices.DeleteFunc(t.order, func(l *login) bool { return l == left })
	}
}
