package importer

import (
	"fmt"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/reference"
	"github.com/planewright/planewright/pkg/kinds"
)

// targets finds the imported object that a value belongs to.
type targets struct {
	rootGroup  string
	extractors reference.Extractors
	byKind     map[schema.GroupKind][]*object

	mu      sync.Mutex
	byValue map[output]map[string][]*object
}

// output is something that references take from a kind.
type output struct {
	kind schema.GroupKind
	by   kinds.Reference
}

func newTargets(objects []*object, rootGroup string, extractors reference.Extractors) *targets {
	t := &targets{rootGroup: rootGroup, extractors: extractors, byKind: map[schema.GroupKind][]*object{}, byValue: map[output]map[string][]*object{}}
	for _, o := range objects {
		t.byKind[o.kind.GroupKind()] = append(t.byKind[o.kind.GroupKind()], o)
	}
	return t
}

func (t *targets) having(out output, value string) []*object {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byValue[out] == nil {
		t.byValue[out] = map[string][]*object{}
		for _, o := range t.byKind[out.kind] {
			// An extractor that fails leaves the value in the manifest.
			if shown, _ := o.outputs.Take(out.by, t.extractors, nil); shown != nil {
				t.byValue[out][fmt.Sprint(shown)] = append(t.byValue[out][fmt.Sprint(shown)], o)
			}
		}
	}
	return t.byValue[out][value]
}

// link is an argument whose values are all other objects'.
type link struct {
	field  *kinds.Field
	parent map[string]any
	by     kinds.Reference
	to     []*object
}

// maxNamesakes bounds the search among objects that have one value. Such a value identifies none of them.
const maxNamesakes = 100

// find returns the first of a field's references that gives all its values.
func (t *targets) find(from *object, f *kinds.Field, parent map[string]any) (_ link, found bool) {
	wanted, isList := parent[f.JSON].([]any)
	if !isList {
		wanted = []any{parent[f.JSON]}
	}
	for _, by := range f.References {
		l, out := link{field: f, parent: parent, by: by}, output{schema.GroupKind{Group: kinds.APIGroup(t.rootGroup, by.Group, from.kind.Namespaced), Kind: by.Kind}, kinds.Reference{Path: by.Path, Extractor: by.Extractor}}
		for _, value := range wanted {
			if target := choose(from, t.having(out, fmt.Sprint(value))); target != nil {
				l.to = append(l.to, target)
			}
		}
		if len(l.to) > 0 && len(l.to) == len(wanted) {
			return l, true
		}
	}
	return link{}, false
}

// choose prefers what the configuration referred to, and then what is in the same place. It returns nil if that leaves a doubt.
func choose(from *object, candidates []*object) *object {
	if len(candidates) > maxNamesakes {
		return nil
	}
	isNear := func(o *object) bool { return len(ownership.Differences(from.holder.Scope, o.holder.Scope)) == 0 }
	for _, fits := range []func(*object) bool{func(o *object) bool { return from.dependsOn(o) && isNear(o) }, from.dependsOn, isNear} {
		if fitting := slices.DeleteFunc(slices.Clone(candidates), func(o *object) bool { return o == from || !fits(o) }); len(fitting) == 1 {
			return fitting[0]
		}
	}
	return nil
}

func (o *object) dependsOn(other *object) bool {
	return o.instance != nil && other.instance != nil && slices.Contains(o.instance.Dependencies, other.instance.Block())
}

// configured returns the arguments that the configuration took from imported objects. A plan may
// be empty without one of those, but the order of creates and deletes rests on it.
func (t *targets) configured(o *object, whole map[string]any) (names []string) {
	for _, f := range o.engine.Fields {
		if l, found := t.find(o, f, whole); found && !slices.ContainsFunc(l.to, func(target *object) bool { return !o.dependsOn(target) }) {
			names = append(names, f.JSON)
		}
	}
	return names
}

// link puts references in the place of values, but for those that would close a cycle.
func (t *targets) link(objects []*object) {
	const onPath, done = 1, 2
	state := map[*object]int{}
	var visit func(*object)
	visit = func(o *object) {
		if state[o] != 0 || o.isLeftOut() {
			return
		}
		state[o] = onPath
		walk(o.engine.Fields, o.forProvider, func(f *kinds.Field, parent map[string]any) {
			l, found := t.find(o, f, parent)
			for _, target := range l.to {
				visit(target)
				found = found && state[target] == done
			}
			if found {
				l.write()
			}
		})
		state[o] = done
	}
	for _, o := range objects {
		visit(o)
	}
}

func (l link) write() {
	refs := make([]any, len(l.to))
	for i, target := range l.to {
		refs[i] = map[string]any{"name": target.name}
	}
	if _, isList := l.parent[l.field.JSON].([]any); isList {
		l.parent[l.by.Ref] = refs
	} else {
		l.parent[l.by.Ref] = refs[0]
	}
	delete(l.parent, l.field.JSON)
}
