package sequences

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/planewright/planewright/internal/sandbox/cloud"
)

// login is a ProviderConfig.
type login struct{ name, account, token, region string }

var (
	regions = []string{"north", "south"}
	logins  = []login{
		{"alice-north", "alice", "alice:first", "north"},
		{"alice-rotated", "alice", "alice:rotated", "north"},
		{"alice-south", "alice", "alice:first", "south"},
		{"bob-north", "bob", "bob:first", "north"},
	}
)

// address is where an object is. Only a regional kind has a region. name is the external name.
type address struct{ account, region, name string }

func addressOf(account, id string) address {
	if region, name, regional := strings.Cut(id, "/"); regional {
		return address{account, region, name}
	}
	return address{account: account, name: id}
}

func (a address) id() string     { return strings.TrimPrefix(a.region+"/"+a.name, "/") }
func (a address) String() string { return a.account + "/" + a.id() }

// write is a call that changed the cloud, or drew a value. object is as the call left it, or found it for a delete.
type write struct {
	op     cloud.Op
	at     address
	object cloud.Object
}

// tap is a cloud that notes its writes. It is called without a socket, which would keep a fake clock from moving.
type tap struct {
	*cloud.Cloud
	handler http.Handler
	host    string

	mu     sync.Mutex
	writes []write
}

// taps is the transport of the scheme "tap". It finds a cloud by the host in the URL.
type taps struct {
	byHost sync.Map
	count  atomic.Int64
}

var openTaps = sync.OnceValue(func() *taps {
	all := &taps{}
	http.DefaultTransport.(*http.Transport).RegisterProtocol("tap", all)
	return all
})

func newTap() *tap {
	c := &tap{Cloud: cloud.New(), host: fmt.Sprint("cloud-", openTaps().count.Add(1))}
	c.URL, c.handler = "tap://"+c.host, c.Handler()
	openTaps().byHost.Store(c.host, c)
	return c
}

func (c *tap) close() { openTaps().byHost.Delete(c.host) }

func (all *taps) RoundTrip(r *http.Request) (*http.Response, error) {
	c, open := all.byHost.Load(r.URL.Host)
	if !open {
		return nil, errors.New("the cloud is closed")
	}
	return c.(*tap).serve(r)
}

func (c *tap) serve(r *http.Request) (*http.Response, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var call cloud.Call
	body, err := io.ReadAll(r.Body)
	if err := errors.Join(err, json.Unmarshal(body, &call)); err != nil {
		return nil, err
	}
	account := c.Account(cloud.Client{Token: call.Token}.Account())
	var reply cloud.Reply
	if call.Op == cloud.Delete {
		reply.Object, _ = account.Get(call.Type, call.ID)
	}
	r, response := r.Clone(r.Context()), httptest.NewRecorder()
	r.Body = io.NopCloser(bytes.NewReader(body))
	c.handler.ServeHTTP(response, r)
	if call.Op == cloud.Create || call.Op == cloud.Update || call.Op == cloud.Draw {
		err = json.Unmarshal(response.Body.Bytes(), &reply)
	}
	if cmp.Or(reply.Object.ID, reply.Object.Key) != "" {
		c.writes = append(c.writes, write{call.Op, addressOf(account.Name, reply.Object.ID), reply.Object})
	}
	return response.Result(), err
}

// take returns the writes since it was last called.
func (c *tap) take() (writes []write) {
	c.mu.Lock()
	defer c.mu.Unlock()
	writes, c.writes = c.writes, nil
	return writes
}
