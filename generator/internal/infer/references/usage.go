package references

import (
	"cmp"

	"github.com/planewright/planewright/pkg/schema"
)

// usage is the habits of a provider, as the arguments that leave no doubt show them.
type usage struct {
	// meaning has the type that a noun means outside that type's own service, as role may an IAM role.
	meaning map[string]*kind
	// handles counts, for each target, the arguments in other services that take each of its handles.
	handles map[*kind]map[string]int
	// users has the other services that refer to each target.
	users map[*kind]set
}

const (
	// surveyDepth spares the survey the deepest subtrees, which only repeat themselves.
	surveyDepth = 4
	// A habit needs a quorum, and a meaning needs this many services for each that disagrees.
	quorum, majority = 3, 3
	// everywhere is how many services make a type one of the provider's foundations.
	everywhere = 8
	// pathHandle stands for an argument whose description asks for the target's whole path.
	pathHandle = "path"
)

func (f *Finder) survey() usage {
	u := usage{meaning: map[string]*kind{}, handles: map[*kind]map[string]int{}, users: map[*kind]set{}}
	services := map[string]map[*kind]set{}
	for _, owner := range f.kinds {
		eachArgument(owner.body, surveyDepth, func(path []*schema.Field) {
			if !f.mayRefer(path[len(path)-1].Name) {
				return
			}
			a := newArgument(owner, path)
			if a.stemIsBlock || a.handle == "" && a.description.text == "" {
				return
			}
			m, ok := f.choose(a)
			if !ok || m.nearness > 0 && m.evidence != wholeName || isGuess(m) || !f.plausible(a, m) {
				return
			}
			if handle := handleAsked(a); handle != "" {
				inner(u.handles, m.target)[handle]++
			}
			service := owner.words[0]
			inner(u.users, m.target)[service] = true
			for _, noun := range []words{m.noun, m.target.words[1:]} {
				if !sharedNouns[noun.key()] {
					inner(inner(services, noun.key()), m.target)[service] = true
				}
			}
		})
	}
	for noun, byTarget := range services {
		total := 0
		for _, users := range byTarget {
			total += len(users)
		}
		for target, users := range byTarget {
			if len(users) >= quorum && len(users) >= majority*(total-len(users)) {
				u.meaning[noun] = target
			}
		}
	}
	return u
}

func handleAsked(a *argument) string {
	if a.description.wantsPath() {
		return pathHandle
	}
	return cmp.Or(a.handle, a.description.handle())
}

// inner returns the map under a key, which it makes if there is none.
func inner[K, L comparable, V any, M ~map[L]V](outer map[K]M, key K) M {
	if outer[key] == nil {
		outer[key] = M{}
	}
	return outer[key]
}

// usualHandle is the handle that most arguments take of a target, if enough do.
func (u usage) usualHandle(target *kind) string {
	total := 0
	for _, n := range u.handles[target] {
		total += n
	}
	for handle, n := range u.handles[target] {
		if n >= quorum && 2*n > total {
			return handle
		}
	}
	return ""
}

func (u usage) isEverywhere(target *kind) bool { return len(u.users[target]) >= everywhere }
