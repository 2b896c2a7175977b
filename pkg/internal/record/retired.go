package record

import (
	"maps"
	"slices"
)

// Retire sets the recorded object aside, just before the intent to create its successor. That gets a name of its own.
func (r *Record) Retire() {
	old := *r
	old.Superseded, old.PossibleLeaks, old.Spent, old.Claim = nil, Leaks{}, nil, ""
	r.Retired, r.Naming = &old, nil
}

// Reinstate goes back to the retired object, which has no successor after all.
func (r *Record) Reinstate() {
	old := *r.Retired
	old.Superseded, old.PossibleLeaks, old.Spent, old.Claim = without(r.Superseded, old.ExternalName), r.PossibleLeaks, r.Spent, r.Claim
	old.PreviousName = r.ExternalName
	*r = old
}

// AllUses adds those of the retired object, which has its old values until it is deleted.
func (r *Record) AllUses() Uses {
	if r.Retired == nil {
		return r.Uses
	}
	all := Uses{}
	maps.Copy(all, r.Uses)
	for target, values := range r.Retired.Uses {
		all[target] = slices.Concat(all[target], values)
	}
	return all
}

// SeeRetired notes the retired object as it is now.
func (r *Record) SeeRetired(old Record) { r.Retired = &old }

// DropRetired ends a replacement. With mayRemain, nothing shows that the old object is gone.
func (r *Record) DropRetired(mayRemain bool) {
	if mayRemain {
		r.LoseReplaced(r.Retired.ExternalName)
	}
	r.Retired = nil
}

// LoseReplaced lists a replaced object as a possible leak.
func (r *Record) LoseReplaced(name string) {
	r.PossibleLeaks.Replaced = appendBounded(without(r.PossibleLeaks.Replaced, name), name)
}
