package reconciler

import "time"

// Backoff is a delay that doubles each time that something happens again.
type Backoff struct {
	First, Limit time.Duration
	// Free is how many times come with no delay.
	Free int
}

// After returns the delay after the nth time.
func (b Backoff) After(n int) time.Duration {
	if n <= b.Free {
		return 0
	}
	return min(b.First<<min(n-b.Free-1, 16), b.Limit)
}

// Streak counts how often in a row the same thing has happened.
type Streak struct {
	Key   string
	Count int
	// NotBefore asks for a longer delay than the backoff's.
	NotBefore time.Time
	last      time.Time
}

// Add counts one more, or begins again with another key.
func (s *Streak) Add(key string, at time.Time) {
	if key != s.Key {
		s.Count = 0
	}
	*s = Streak{Key: key, Count: s.Count + 1, last: at}
}

// Left returns how long to wait before the thing with that key is done again.
func (s *Streak) Left(key string, b Backoff) time.Duration {
	if key != s.Key {
		return 0
	}
	return max(0, b.After(s.Count)-time.Since(s.last), time.Until(s.NotBefore))
}
