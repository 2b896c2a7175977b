package ownership

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/types"
)

// Holder is a resource with its title.
type Holder struct {
	Title
	UID types.UID `json:"uid"`
	// Under identifies the provider configuration that last saw the object.
	Under string `json:"under,omitempty"`
	// Resource names it for people.
	Resource string `json:"-"`
}

// Likeness is how two objects of one key compare.
type Likeness int

// The likenesses.
const (
	Different Likeness = iota
	// Alike objects were seen under different provider configurations, and nothing shows their accounts.
	Alike
	Same
)

// accountLike has the entries of a scope that name an account.
var accountLike = []string{Account, "project", "subscription_id"}

// ShowsAccount reports whether two scopes both say which account they are in.
func ShowsAccount(a, b map[string]string) bool {
	return slices.ContainsFunc(accountLike, func(name string) bool { return a[name] != "" && b[name] != "" })
}

// Compare says whether two resources have found one object, going by where they found it.
func Compare(a, b Holder) Likeness {
	switch {
	case a.Key != b.Key || len(Differences(a.Scope, b.Scope)) > 0:
		return Different
	case a.Under == b.Under || ShowsAccount(a.Scope, b.Scope):
		return Same
	case a.Server != "" && b.Server != "" && a.Server != b.Server:
		return Different
	default:
		return Alike
	}
}

// Differences returns the names that have a value in both, and not the same one.
func Differences(a, b map[string]string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(a)), func(name string) bool { return b[name] == "" || a[name] == b[name] })
}

// Yields reports whether a resource must leave an object to another that manages it.
// Of two that both manage the same object, at most one keeps it.
func Yields(own, other Holder, likeness Likeness) bool {
	ownIsLater := !own.By.Owns() || cmp.Or(own.Since.Compare(other.Since), cmp.Compare(own.UID, other.UID)) > 0
	later := other
	if ownIsLater {
		later = own
	}
	switch {
	case likeness == Different || (own.Managing && !other.Managing):
		return false
	case later.By == Created && (!later.WasAbsent || likeness == Alike):
		// It made an object of its own, for all that is known.
		return false
	case likeness == Alike:
		// One that had the object before gives way only to an adoption that came since.
		return !own.Managing && (!own.By.Owns() || (!ownIsLater && other.By == Adopted))
	case !own.Managing:
		return true
	case later.By == Created:
		// The earlier one's object was gone by then.
		return !ownIsLater
	default:
		return ownIsLater
	}
}
