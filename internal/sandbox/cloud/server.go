package cloud

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"
)

// Reply is the answer to a call. A failed create may still carry its Object.
type Reply struct {
	Object   Object
	Objects  []Object
	NotFound bool
	Warning  string
}

type wireReply struct {
	Reply
	Error string
	Panic bool
	// Hang is the path for the provider to block on.
	Hang string
}

// Handler serves the cloud's API.
func (c *Cloud) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /call", c.serveCall)
	mux.HandleFunc("GET /hang/{rule}", c.serveHang)
	return mux
}

func (c *Cloud) serveCall(w http.ResponseWriter, r *http.Request) {
	var call Call
	if err := json.NewDecoder(r.Body).Decode(&call); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	a := c.Account(Client{Token: call.Token}.Account())
	var reply wireReply
	if rule := a.arrive(call); rule == nil {
		reply = a.perform(call, Fault{})
	} else {
		reply = a.misbehave(call, rule)
	}
	_ = json.NewEncoder(w).Encode(reply) // the caller may have been killed
}

func (c *Cloud) serveHang(w http.ResponseWriter, r *http.Request) {
	index, err := strconv.Atoi(r.PathValue("rule"))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	c.mu.Lock()
	rules := c.rules
	c.mu.Unlock()
	select {
	case <-rules[index].ended:
	case <-r.Context().Done():
	case <-c.closed:
	}
}

// arrive logs a call and returns the rule that applies to it, if any.
func (a Account) arrive(call Call) *Rule {
	data, unlock := a.lock()
	defer unlock()
	call.Time, call.Name = time.Now(), call.ID
	if o := data.find(call.Type, call.ID); o != nil {
		call.Name = o.Name()
	} else if name := call.Fields.String("name"); name != "" {
		call.Name = name
	}
	data.calls = append(data.calls, call)
	for _, rule := range a.cloud.rules {
		if rule.take(a, call) {
			return rule
		}
	}
	return nil
}

func (a Account) misbehave(call Call, rule *Rule) wireReply {
	f := rule.fault
	var reply wireReply
	if f.After {
		reply = a.perform(call, f)
	}
	if !rule.wait() {
		panic(http.ErrAbortHandler)
	}
	switch {
	case f.Panic:
		return wireReply{Panic: true}
	case f.Hang:
		return wireReply{Hang: fmt.Sprintf("/hang/%d", rule.index)}
	case f.Error != "":
		if !f.WithID {
			reply = wireReply{}
		}
		reply.Error = f.Error
		if f.Quote {
			reply.Error += fmt.Sprintf(" (token %s, request %s)", call.Token, call.Fields.JSON())
		}
	case !f.After:
		reply = a.perform(call, f)
	}
	reply.Warning = f.Warning
	return reply
}

func (a Account) perform(call Call, f Fault) (reply wireReply) {
	data, unlock := a.lock()
	defer unlock()
	if a.Name == "" || a.cloud.revoked[call.Token] {
		return wireReply{Error: "access denied: the token is not valid"}
	}
	o := data.find(call.Type, call.ID)
	switch call.Op {
	case Login:
	case Draw:
		reply.Object.Key = "key-" + rand.Text()
	case Create:
		if o != nil {
			return wireReply{Error: fmt.Sprintf("%s %q already exists", call.Type, call.ID)}
		}
		o = a.cloud.add(data, call.Type, call.ID, call.Fields)
		o.visibleAt = time.Now().Add(f.Invisible)
		reply.Object = o.clone()
	case Read:
		if reply.NotFound = f.Miss || !o.visible(); !reply.NotFound {
			reply.Object = o.withoutKey()
		}
	case Update:
		if o == nil {
			return wireReply{Error: fmt.Sprintf("%s %q does not exist", call.Type, call.ID)}
		}
		o.set(call.Fields)
		reply.Object = o.withoutKey()
	case Delete:
		reply.NotFound = !data.remove(call.Type, call.ID)
	case List:
		for _, o := range data.objects {
			if o.Type == call.Type && o.visible() && !f.Miss {
				reply.Objects = append(reply.Objects, o.withoutKey())
			}
		}
	default:
		reply.Error = fmt.Sprintf("no operation %q", call.Op)
	}
	return reply
}

func (o *Object) withoutKey() Object {
	c := o.clone()
	c.Key = ""
	return c
}
