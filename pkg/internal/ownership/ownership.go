// Package ownership says which external object a resource answers for, and decides,
// as pure functions, who manages an object that two resources have found.
package ownership

import (
	"encoding/json"
	"time"
)

// Account is the entry of a scope that holds the account.
const Account = "account_id"

// Object tells one external object from all others.
type Object struct {
	// Key is the same wherever the type and the ARN, the identity or else the ID are.
	Key string `json:"key,omitempty"`
	// ID and Identity are left out if they would give a secret away.
	ID       string          `json:"id,omitempty"`
	Identity json.RawMessage `json:"identity,omitempty"`
	// Scope says where the object is, such as its region and its account.
	Scope map[string]string `json:"scope,omitempty"`
	// Server is a digest of the address that the Terraform provider was given, if it takes one.
	Server string `json:"server,omitempty"`
	// Config names the ProviderConfig that last saw it. Unlike a digest of credentials, that can go in an annotation.
	Config string `json:"config,omitempty"`
	// Arguments has a digest of each simple argument, if Key is made of an ID. Many IDs are unique only within a parent.
	Arguments map[string]string `json:"arguments,omitempty"`
	// Outputs has what an object that lives only in state shows in its status, since no read can bring that back.
	Outputs json.RawMessage `json:"outputs,omitempty"`
}

// Is reports whether two descriptions are of one object, for all that they show.
func (o Object) Is(other Object) bool {
	return o.Key != "" && o.Key == other.Key && len(Differences(o.Scope, other.Scope)) == 0
}

// Origin is how an object came to a resource. Its values are stored.
type Origin string

// The origins.
const (
	// Named is an object that the resource only reads so far. Refused is one that it was not allowed to adopt.
	Named   Origin = "named"
	Refused Origin = "refused"
	// Lost is an object that was the resource's own, until another had the better right to it.
	Lost Origin = "lost"

	Created Origin = "created"
	Adopted Origin = "adopted"
	// TakenOver is an object that another provider managed through the same resource.
	TakenOver Origin = "taken-over"
)

// Owns reports whether the object has become the resource's own.
func (o Origin) Owns() bool { return o == Created || o == Adopted || o == TakenOver }

// Owned reports whether it is or was. The external name then means that very object, wherever else it may lead.
func (o Origin) Owned() bool { return o.Owns() || o == Lost }

// Denied reports whether the resource has been told that the object is not its own.
func (o Origin) Denied() bool { return o == Refused || o == Lost }

// Title is a resource's right to an object.
type Title struct {
	Object
	By    Origin    `json:"by"`
	Since time.Time `json:"since,omitzero"`
	// WasAbsent is set if the object's name was free just before the resource created it.
	WasAbsent bool `json:"wasAbsent,omitempty"`
	// Managing is set while the resource may change the object, and keeps others from it.
	// It lapses when the resource only observes, or has come from a backup.
	Managing bool `json:"managing,omitempty"`
	// Rival is the resource for whose sake this one was denied the object.
	Rival string `json:"rival,omitempty"`
}

// Lapsed returns the title of a resource that no longer manages the object.
func (t Title) Lapsed() Title {
	t.Managing = false
	return t
}
