package cloud

import (
	"sync"
	"time"
)

// Op is an operation of the cloud's API.
type Op string

// The operations.
const (
	Login  Op = "login"
	Create Op = "create"
	Read   Op = "read"
	Update Op = "update"
	Delete Op = "delete"
	List   Op = "list"
	// Draw returns a random key and stores nothing.
	Draw Op = "draw"
)

// Call is one request.
type Call struct {
	Op    Op
	Token string
	Type  string
	// ID is empty in a create whose ID the cloud assigns.
	ID string
	// Name is the object's name. A call for an ID that does not exist has the ID here.
	Name string
	// Fields are what a create or update sent.
	Fields Fields
	Time   time.Time
}

// Match picks calls. An empty field matches any.
type Match struct {
	Op   Op
	Type string
	Name string
}

func (m Match) matches(c Call) bool {
	return (m.Op == "" || m.Op == c.Op) && (m.Type == "" || m.Type == c.Type) && (m.Name == "" || m.Name == c.Name)
}

// Fault says how calls misbehave. A call is first delayed or held, and then
// meets the rest. One that is delayed or held goes on even if its caller has died.
type Fault struct {
	// Skip lets that many matching calls through first.
	Skip int
	// Times is how many calls are hit. Zero means all, until the rule ends.
	Times int
	// After makes the call take effect before it meets the fault.
	After bool

	Delay time.Duration
	// Hold keeps the call waiting for Release or Drop.
	Hold bool

	// Error fails the call with this message.
	Error string
	// Quote appends the token and the fields that were sent to Error, secrets and all.
	Quote bool
	// WithID has a create that fails After return the object, so that the provider
	// returns partial state.
	WithID bool
	// Warning is passed on by the provider as a warning diagnostic.
	Warning string

	// Miss makes a read find nothing, and a list come back empty.
	Miss bool
	// Invisible makes reads and lists miss what a create made, for this long. The
	// SDKv2 resources read after they create, and so succeed with no state.
	Invisible time.Duration

	// Panic makes the provider panic.
	Panic bool
	// Hang makes the provider block, deaf to cancellation and to StopProvider,
	// until the rule ends. The call then fails.
	Hang bool
}

// Rule is a fault in force.
type Rule struct {
	account Account
	index   int
	match   Match
	fault   Fault

	seen, hits int // guarded by the cloud's lock
	reached    chan struct{}
	reach, end sync.Once
	ended      chan struct{}
	dropped    bool // set before ended is closed
}

// Inject makes the account's matching calls misbehave. A call meets one rule at
// most: the oldest that applies.
func (a Account) Inject(m Match, f Fault) *Rule {
	_, unlock := a.lock()
	defer unlock()
	r := &Rule{account: a, index: len(a.cloud.rules), match: m, fault: f, reached: make(chan struct{}), ended: make(chan struct{})}
	a.cloud.rules = append(a.cloud.rules, r)
	return r
}

// Reached is closed when the first call meets the fault. With After, that call
// has taken effect by then.
func (r *Rule) Reached() <-chan struct{} { return r.reached }

// Hits is the number of calls that the rule has applied to.
func (r *Rule) Hits() int {
	_, unlock := r.account.lock()
	defer unlock()
	return r.hits
}

// Release ends the rule, and the calls that it delays or holds go on.
func (r *Rule) Release() { r.end.Do(func() { close(r.ended) }) }

// Drop ends the rule, and the calls that it delays or holds lose their
// connection. Unless the fault is After, they never take effect.
func (r *Rule) Drop() {
	r.end.Do(func() {
		r.dropped = true
		close(r.ended)
	})
}

// take counts a call against the rule, and reports whether the rule applies.
func (r *Rule) take(a Account, call Call) bool {
	select {
	case <-r.ended:
		return false
	default:
	}
	if r.account != a || !r.match.matches(call) {
		return false
	}
	r.seen++
	if r.seen <= r.fault.Skip || (r.fault.Times > 0 && r.hits == r.fault.Times) {
		return false
	}
	r.hits++
	return true
}

// wait delays and holds a call, and reports whether it may go on.
func (r *Rule) wait() bool {
	r.reach.Do(func() { close(r.reached) })
	var over <-chan time.Time
	if !r.fault.Hold {
		over = time.After(r.fault.Delay)
	}
	select {
	case <-over:
		return true
	case <-r.ended:
		return !r.dropped
	case <-r.account.cloud.closed:
		return false
	}
}
