package background

import (
	"slices"
	"sync"
)

// Places hands out a bounded number of places, so that no lane can take them all. A
// lane is whatever may turn slow as a whole: a kind, or a ProviderConfig.
type Places struct {
	limit   int
	mayTake func(held, free int) bool

	mu    sync.Mutex
	taken int
	lanes map[string]*lane
}

type lane struct {
	held int
	// waiting has those whom the lane has refused, first come first.
	waiting []Waiter
	queued  map[Waiter]bool
}

// Waiter is woken when a place may be free. It must be comparable, and must not block.
type Waiter interface{ Wake() }

// NewPlaces takes the rule for a lane that holds some places, while some are free.
func NewPlaces(limit int, mayTake func(held, free int) bool) *Places {
	return &Places{limit: limit, mayTake: mayTake, lanes: map[string]*lane{}}
}

func (p *Places) hasRoom(l *lane) bool {
	return p.taken < p.limit && p.mayTake(l.held, p.limit-p.taken)
}

// Take takes a place in all the lanes at once, and returns the function that frees
// it. If there is no room it returns nil, and wakes the waiter later.
func (p *Places) Take(w Waiter, lanes ...string) (release func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, name := range lanes {
		if p.lanes[name] == nil {
			p.lanes[name] = &lane{queued: map[Waiter]bool{}}
		}
	}
	if i := slices.IndexFunc(lanes, func(name string) bool { return !p.hasRoom(p.lanes[name]) }); i >= 0 {
		if l := p.lanes[lanes[i]]; !l.queued[w] {
			l.waiting, l.queued[w] = append(l.waiting, w), true
		}
		return nil
	}
	p.count(lanes, 1)
	return sync.OnceFunc(func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.count(lanes, -1)
		p.wake()
	})
}

func (p *Places) count(lanes []string, change int) {
	p.taken += change
	for _, name := range lanes {
		p.lanes[name].held += change
	}
}

// wake wakes two of each lane that has room, since one may no longer want a place.
func (p *Places) wake() {
	for name, l := range p.lanes {
		for woken := 0; woken < 2 && len(l.waiting) > 0 && p.hasRoom(l); woken++ {
			w := l.waiting[0]
			l.waiting = l.waiting[1:]
			delete(l.queued, w)
			w.Wake()
		}
		if l.held == 0 && len(l.waiting) == 0 {
			delete(p.lanes, name)
		}
	}
}
