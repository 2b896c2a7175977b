package pool

import (
	"maps"
	"time"
)

// The age at which Renew replaces an instance doubles each time, between these.
const (
	firstRenewal = 15 * time.Second
	maxRenewal   = 5 * time.Minute
)

type renewal struct {
	at time.Time
	// age is how old the next instance must be.
	age time.Duration
}

// Renew is for a caller that keeps failing. It has the key's instance replaced if a call has failed on that,
// since a provider may cache for its whole life what is no longer true. Running operations go on.
func (p *Pool) Renew(key string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.renewals, func(_ string, r renewal) bool { return time.Since(r.at) > failureMemory })
	in, age := p.current[key], max(p.renewals[key].age, firstRenewal)
	if in != nil && in.failed.Load() && time.Since(in.started) >= age && (in.loans == 0 || p.hasRoomBeside(in)) {
		p.renewals[key] = renewal{at: time.Now(), age: min(2*age, maxRenewal)}
		p.retire(in)
	}
}

// hasRoomBeside keeps the instances that long operations hold from filling the pool.
func (p *Pool) hasRoomBeside(in *instance) bool {
	for other := range p.instances {
		if other != in && other.key == in.key && !other.closing {
			return false
		}
	}
	return len(p.instances) < p.options.MaxInstances
}
