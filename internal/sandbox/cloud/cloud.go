// Package cloud is a small fake cloud: an HTTP server on loopback that stores
// objects, logs every call and can be told to misbehave, and a client for it.
//
// A token names its account: "alice" and "alice:rotated" both log in to alice.
// Accounts share nothing, so parallel tests take one each.
package cloud

import (
	"crypto/rand"
	"fmt"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"
)

// Cloud is a running cloud. Its methods act from outside: they are not logged
// as calls and meet no faults.
type Cloud struct {
	// URL is the provider's endpoint argument.
	URL string

	server *httptest.Server
	closed chan struct{}

	mu       sync.Mutex
	accounts map[string]*account
	revoked  map[string]bool
	rules    []*Rule
	serial   int
}

type account struct {
	objects []*Object // oldest first
	calls   []Call
}

// Start starts an empty cloud.
func Start() *Cloud {
	c := New()
	c.server = httptest.NewServer(c.Handler())
	c.URL = c.server.URL
	return c
}

// New returns an empty cloud with no server, for a test that brings calls to Handler itself. It needs no Close.
func New() *Cloud {
	return &Cloud{closed: make(chan struct{}), accounts: map[string]*account{}, revoked: map[string]bool{}}
}

// Close drops the requests that are held and stops the server.
func (c *Cloud) Close() {
	close(c.closed)
	c.server.Close()
}

// Account returns a view of one account.
func (c *Cloud) Account(name string) Account { return Account{Name: name, cloud: c} }

// Revoke makes every later call with the token fail.
func (c *Cloud) Revoke(token string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.revoked[token] = true
}

// Account is one account of a cloud.
type Account struct {
	// Name is also the account's simplest token.
	Name  string
	cloud *Cloud
}

// Objects lists the objects of a type, or of all types for "", oldest first.
// It includes those that reads still miss.
func (a Account) Objects(typ string) []Object {
	data, unlock := a.lock()
	defer unlock()
	var found []Object
	for _, o := range data.objects {
		if typ == "" || o.Type == typ {
			found = append(found, o.clone())
		}
	}
	return found
}

// Named lists the objects of a type that have a name. More than one is a duplicate.
func (a Account) Named(typ, name string) []Object {
	return slices.DeleteFunc(a.Objects(typ), func(o Object) bool { return o.Name() != name })
}

// Get returns an object by its ID.
func (a Account) Get(typ, id string) (Object, bool) {
	data, unlock := a.lock()
	defer unlock()
	if o := data.find(typ, id); o != nil {
		return o.clone(), true
	}
	return Object{}, false
}

// Put makes an object, in place of any with that ID. With an empty ID the cloud
// assigns one.
func (a Account) Put(typ, id string, fields Fields) Object {
	data, unlock := a.lock()
	defer unlock()
	data.remove(typ, id)
	return a.cloud.add(data, typ, id, fields).clone()
}

// Change sets the given fields of an object, and reports whether it exists.
func (a Account) Change(typ, id string, fields Fields) bool {
	data, unlock := a.lock()
	defer unlock()
	o := data.find(typ, id)
	if o != nil {
		o.set(fields)
	}
	return o != nil
}

// Remove deletes an object, and reports whether it existed.
func (a Account) Remove(typ, id string) bool {
	data, unlock := a.lock()
	defer unlock()
	return data.remove(typ, id)
}

// Calls lists the calls that arrived, in order, whatever became of them.
func (a Account) Calls(m Match) []Call {
	data, unlock := a.lock()
	defer unlock()
	var found []Call
	for _, call := range data.calls {
		if m.matches(call) {
			found = append(found, call)
		}
	}
	return found
}

// Count is the number of calls of an operation on a type. Either may be empty,
// for any.
func (a Account) Count(op Op, typ string) int { return len(a.Calls(Match{Op: op, Type: typ})) }

// Writes is the number of creates, updates and deletes.
func (a Account) Writes() int { return a.Count(Create, "") + a.Count(Update, "") + a.Count(Delete, "") }

func (a Account) lock() (data *account, unlock func()) {
	c := a.cloud
	c.mu.Lock()
	if c.accounts[a.Name] == nil {
		c.accounts[a.Name] = &account{}
	}
	return c.accounts[a.Name], c.mu.Unlock
}

func (c *Cloud) add(data *account, typ, id string, fields Fields) *Object {
	c.serial++
	if id == "" {
		id = fmt.Sprintf("%s-%06d", strings.TrimPrefix(typ, "sandbox_"), c.serial)
	}
	o := &Object{Type: typ, ID: id, Serial: c.serial, Key: "key-" + rand.Text(), Fields: Fields{}}
	o.set(fields)
	data.objects = append(data.objects, o)
	return o
}

func (a *account) find(typ, id string) *Object {
	for _, o := range a.objects {
		if o.Type == typ && o.ID == id {
			return o
		}
	}
	return nil
}

func (a *account) remove(typ, id string) bool {
	o := a.find(typ, id)
	a.objects = slices.DeleteFunc(a.objects, func(other *Object) bool { return other == o })
	return o != nil
}

func (o *Object) visible() bool { return o != nil && !time.Now().Before(o.visibleAt) }
