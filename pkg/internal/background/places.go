package background

import (
	"container/list"
	"sync"
)

// Places hands out a bounded number of places, so that no lane can take them all. A
// lane is whatever may turn slow as a whole: a kind under one ProviderConfig.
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
	waiting list.List
	queued  map[Waiter]*list.Element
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

// Take takes a place in a lane, and returns the function that frees it. If there is
// no room it returns nil, and wakes the waiter later.
func (p *Places) Take(w Waiter, name string) (release func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	l := p.lanes[name]
	if l == nil {
		l = &lane{queued: map[Waiter]*list.Element{}}
		p.lanes[name] = l
	}
	if !p.hasRoom(l) {
		if l.queued[w] == nil {
			l.queued[w] = l.waiting.PushBack(w)
		}
		return nil
	}
	l.dequeue(w)
	p.taken, l.held = p.taken+1, l.held+1
	return sync.OnceFunc(func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.taken, l.held = p.taken-1, l.held-1
		p.wake()
	})
}

func (l *lane) dequeue(w Waiter) {
	if place := l.queued[w]; place != nil {
		l.waiting.Remove(place)
		delete(l.queued, w)
	}
}

// wake wakes two of each lane that has room, since one may no longer want a place.
func (p *Places) wake() {
	for name, l := range p.lanes {
		for woken := 0; woken < 2 && len(l.queued) > 0 && p.hasRoom(l); woken++ {
			w := l.waiting.Front().Value.(Waiter) //nolint:forcetypeassert // The list holds nothing else.
			l.dequeue(w)
			w.Wake()
		}
		if l.held == 0 && len(l.queued) == 0 {
			delete(p.lanes, name)
		}
	}
}
