package references

import (
	"github.com/planewright/planewright/pkg/schema"
)

// usage is the habits of a provider, as the arguments that leave no doubt show them.
type usage struct {
	// meaning has the type that a noun means outside that type's own service, as role does an IAM role.
	meaning map[string]*kind
	// handles counts, for each target, the arguments in other services that take each of its handles.
	handles map[*kind]map[string]int
}

const (
	// surveyDepth spares the survey the deepest subtrees, which only repeat themselves.
	surveyDepth = 4
	// A meaning needs this many services that agree, and this many for each that does not.
	quorum, majority = 3, 3
)

func (f *Finder) survey() usage {
	u := usage{meaning: map[string]*kind{}, handles: map[*kind]map[string]int{}}
	// services has the services that use a noun for a type.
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
			if !ok || m.nearness > 0 || m.evidence == onlyOfItsName || !f.plausible(a, m) {
				return
			}
			inner(u.handles, m.target)[a.handle]++
			for i := range m.target.words {
				inner(inner(services, m.target.words[i:].key()), m.target)[owner.words[0]] = true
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

// inner returns the map under a key, which it makes if there is none.
func inner[K, L comparable, V any, M ~map[L]V](outer map[K]M, key K) M {
	if outer[key] == nil {
		outer[key] = M{}
	}
	return outer[key]
}

// usualHandle is the handle that most arguments take of a target, if enough say so.
func (u usage) usualHandle(target *kind) string {
	total := 0
	for handle, n := range u.handles[target] {
		total += n * count(handle != "")
	}
	for handle, n := range u.handles[target] {
		if handle != "" && n >= quorum && 2*n > total {
			return handle
		}
	}
	return ""
}
