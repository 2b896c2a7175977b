package background

import (
	"container/list"
	"sync"
)

// Limiter hands out a bounded number of places, so that no lane can take them all. A
// lane is whatever may turn slow as a whole: a kind under one ProviderConfig.
type Limiter struct {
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

// NewLimiter takes the rule for a lane that holds some places, while some are free.
func NewLimiter(limit int, mayTake func(held, free int) bool) *Limiter {
	return &Limiter{limit: limit, mayTake: mayTake, lanes: map[string]*lane{}}
}

func (m *Limiter) hasRoom(l *lane) bool {
	return m.taken < m.limit && m.mayTake(l.held, m.limit-m.taken)
}

// Take takes a place in a lane, and returns the function that frees it. If there is
// no room it returns nil, and wakes the waiter later.
func (m *Limiter) Take(w Waiter, name string) (release func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	l := m.lanes[name]
	if l == nil {
		l = &lane{queued: map[Waiter]*list.Element{}}
		m.lanes[name] = l
	}
	if !m.hasRoom(l) {
		if l.queued[w] == nil {
			l.queued[w] = l.waiting.PushBack(w)
		}
		return nil
	}
	l.dequeue(w)
	m.taken, l.held = m.taken+1, l.held+1
	return sync.OnceFunc(func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.taken, l.held = m.taken-1, l.held-1
		m.wake()
	})
}

func (l *lane) dequeue(w Waiter) {
	if place := l.queued[w]; place != nil {
		l.waiting.Remove(place)
		delete(l.queued, w)
	}
}

// wake wakes two of each lane that has room, since one may no longer want a place.
func (m *Limiter) wake() {
	for name, l := range m.lanes {
		for woken := 0; woken < 2 && len(l.queued) > 0 && m.hasRoom(l); woken++ {
			w := l.waiting.Front().Value.(Waiter) //nolint:forcetypeassert // The list holds nothing else.
			l.dequeue(w)
			w.Wake()
		}
		if l.held == 0 && len(l.queued) == 0 {
			delete(m.lanes, name)
		}
	}
}
