package testbed

import (
	"context"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
)

// Proxy stands between a provider and a server on loopback. It logs each request
// as a C, and can hold requests, refuse them or cut the server off.
type Proxy[C any] struct {
	URL string

	server   *httptest.Server
	forward  *httputil.ReverseProxy
	describe func(*http.Request) C
	closed   chan struct{}

	mu    sync.Mutex
	log   []Exchange[C]
	traps []*Trap[C]
}

// Exchange is a request and the status of the server's reply, which is 0 until
// there is one.
type Exchange[C any] struct {
	Call   C
	Status int
}

// StartProxy forwards every request to target, whatever host it names. describe
// may change the request.
func StartProxy[C any](target *url.URL, transport http.RoundTripper, describe func(*http.Request) C) *Proxy[C] {
	p := &Proxy[C]{describe: describe, closed: make(chan struct{})}
	p.forward = &httputil.ReverseProxy{
		Rewrite:       func(r *httputil.ProxyRequest) { r.SetURL(target) },
		Transport:     transport,
		FlushInterval: -1,
		ErrorLog:      log.New(io.Discard, "", 0), // callers are killed on purpose
	}
	p.server = httptest.NewServer(http.HandlerFunc(p.serve))
	p.URL = p.server.URL
	return p
}

// Close drops all connections and stops the proxy.
func (p *Proxy[C]) Close() {
	close(p.closed)
	p.server.CloseClientConnections()
	p.server.Close()
}

// Log lists the requests so far, in order of arrival.
func (p *Proxy[C]) Log() []Exchange[C] {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.log)
}

// Calls lists the requests so far that match.
func (p *Proxy[C]) Calls(match func(C) bool) []C {
	var calls []C
	for _, e := range p.Log() {
		if match(e.Call) {
			calls = append(calls, e.Call)
		}
	}
	return calls
}

// Trap catches the requests that match, until Release or Drop. Its match
// function is called for one request at a time.
type Trap[C any] struct {
	match      func(C) bool
	after      bool
	status     int
	cut, stall bool
	reached    chan struct{}
	reach, end sync.Once
	held       atomic.Int64
	ended      chan struct{}
	dropped    bool // set before ended is closed
}

// HoldRequests keeps matching requests from the server.
func (p *Proxy[C]) HoldRequests(match func(C) bool) *Trap[C] { return p.set(&Trap[C]{match: match}) }

// HoldReplies lets matching requests take effect, and keeps back their replies.
func (p *Proxy[C]) HoldReplies(match func(C) bool) *Trap[C] {
	return p.set(&Trap[C]{match: match, after: true})
}

// Stall keeps back what more comes of the replies to matching requests, such as the events of a watch that has begun.
func (p *Proxy[C]) Stall(match func(C) bool) *Trap[C] {
	return p.set(&Trap[C]{match: match, stall: true})
}

// Refuse answers matching requests with an HTTP status.
func (p *Proxy[C]) Refuse(status int, match func(C) bool) *Trap[C] {
	return p.set(&Trap[C]{match: match, status: status})
}

// CutOff drops every connection, those of watches too, and all new ones.
func (p *Proxy[C]) CutOff() *Trap[C] {
	trap := p.set(&Trap[C]{match: func(C) bool { return true }, cut: true})
	p.server.CloseClientConnections()
	return trap
}

// Reached is closed when the first request or reply is caught.
func (t *Trap[C]) Reached() <-chan struct{} { return t.reached }

// Caught counts the requests or replies that the trap has held.
func (t *Trap[C]) Caught() int { return int(t.held.Load()) }

// Release removes the trap, and lets go on what it holds.
func (t *Trap[C]) Release() { t.end.Do(func() { close(t.ended) }) }

// Drop removes the trap, and drops the connections of what it holds.
func (t *Trap[C]) Drop() {
	t.end.Do(func() {
		t.dropped = true
		close(t.ended)
	})
}

func (p *Proxy[C]) set(t *Trap[C]) *Trap[C] {
	t.reached, t.ended = make(chan struct{}), make(chan struct{})
	p.mu.Lock()
	defer p.mu.Unlock()
	p.traps = append(p.traps, t)
	return t
}

func (p *Proxy[C]) arrive(call C) (index int, trap *Trap[C]) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.log = append(p.log, Exchange[C]{Call: call})
	return len(p.log) - 1, p.trapOf(call, false)
}

// trapOf needs the lock.
func (p *Proxy[C]) trapOf(call C, stall bool) *Trap[C] {
	for _, t := range p.traps {
		if t.stall == stall && !isClosed(t.ended) && t.match(call) {
			return t
		}
	}
	return nil
}

// stallable is the body of a reply. It calls wait before it hands on what it has read.
type stallable struct {
	io.ReadCloser
	wait func()
}

func (s stallable) Read(into []byte) (int, error) {
	defer s.wait()
	return s.ReadCloser.Read(into)
}

func (p *Proxy[C]) serve(w http.ResponseWriter, r *http.Request) {
	call := p.describe(r)
	index, trap := p.arrive(call)
	if trap != nil && !trap.after {
		trap.reach.Do(func() { close(trap.reached) })
		switch {
		case trap.status != 0:
			http.Error(w, "refused by the test", trap.status)
			return
		case trap.cut || !p.hold(r.Context(), trap):
			panic(http.ErrAbortHandler)
		}
	}
	forward := *p.forward
	forward.ModifyResponse = func(reply *http.Response) error {
		p.mu.Lock()
		p.log[index].Status = reply.StatusCode
		p.mu.Unlock()
		reply.Body = stallable{reply.Body, func() {
			p.mu.Lock()
			stall := p.trapOf(call, true)
			if p.mu.Unlock(); stall != nil {
				stall.reach.Do(func() { close(stall.reached) })
				p.hold(r.Context(), stall)
			}
		}}
		if trap != nil && trap.after {
			trap.reach.Do(func() { close(trap.reached) })
			if !p.hold(r.Context(), trap) {
				return http.ErrAbortHandler
			}
		}
		return nil
	}
	forward.ErrorHandler = func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) }
	forward.ServeHTTP(w, r)
}

// hold waits for a trap to end, and reports whether the request may go on.
func (p *Proxy[C]) hold(ctx context.Context, t *Trap[C]) bool {
	t.held.Add(1)
	select {
	case <-t.ended:
		return !t.dropped
	case <-ctx.Done():
	case <-p.closed:
	}
	return false
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
