package main

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"time"

	"github.com/planewright/planewright/internal/sandbox/cloud"
)

// meteredCloud counts calls as they come, since the cloud's own count copies its whole log. It can also space reads out.
type meteredCloud struct {
	*cloud.Cloud
	server *httptest.Server

	mu    sync.Mutex
	calls map[cloud.Op]int
	// The next toPace reads are answered in groups, a gap apart, and last is the turn of the latest.
	toPace, group int
	gap           time.Duration
	last          time.Time
}

func startCloud() *meteredCloud {
	c := &meteredCloud{Cloud: cloud.New(), calls: map[cloud.Op]int{}}
	serve := c.Handler()
	c.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var call struct{ Op cloud.Op }
		body, err := io.ReadAll(r.Body)
		if err == nil && json.Unmarshal(body, &call) == nil {
			select {
			case <-time.After(c.admit(call.Op, time.Now())):
			case <-r.Context().Done():
			}
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		serve.ServeHTTP(w, r)
	}))
	c.URL = c.server.URL
	return c
}

func (c *meteredCloud) close() { c.server.Close() }

// admit counts a call, and returns how long it has to wait.
func (c *meteredCloud) admit(op cloud.Op, now time.Time) time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.calls[op]++; op != cloud.Read || c.toPace == 0 {
		return 0
	}
	if c.toPace%c.group == 0 {
		c.last = c.last.Add(c.gap)
	}
	if c.toPace--; c.last.Before(now) {
		c.last = now
	}
	return c.last.Sub(now)
}

func (c *meteredCloud) count(op cloud.Op) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.calls[op]
}

// pace spreads the next reads over a time, a group at a time.
func (c *meteredCloud) pace(reads, group int, over time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.toPace, c.group, c.gap = reads, group, over*time.Duration(group)/time.Duration(reads)
}

func (c *meteredCloud) isPacing() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.toPace > 0 || time.Now().Before(c.last)
}
