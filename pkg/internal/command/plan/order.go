package plan

import (
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/command/forecast"
	"github.com/planewright/planewright/pkg/internal/command/readonly"
	"github.com/planewright/planewright/pkg/internal/manifest"
	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/internal/reference"
	"github.com/planewright/planewright/pkg/kinds"
)

// need is an item that another takes a value from.
type need struct {
	target *item
	// waits is set if the other cannot come to rest before it.
	waits bool
}

func (p *planner) findPublishers() {
	for _, it := range p.items {
		if key, published := reconciler.ConnectionKey(it.object); published && it.role != pruned {
			p.publishers[secretName(key)] = it
		}
	}
}

// findNeeds reads a manifest only to see where its references lead. Its faults show when it is planned.
func (p *planner) findNeeds(ctx context.Context, it *item) {
	kind, err := it.kind.Engine()
	if it.object == nil || err != nil || it.role == pruned {
		return
	}
	add := func(target *item, optional bool) {
		if target != nil && target != it {
			isNew := target.live == nil && target.object != nil && annotation.CurrentName(target.object) == ""
			it.needs = append(it.needs, need{target, isNew && !optional})
		}
	}
	decoder := codec.Decoder{
		Lenient: true,
		Secret: func(namespace, name string) (map[string][]byte, error) {
			add(p.publishers[it.secret(namespace, name)], false)
			return nil, codec.ErrUnknown
		},
		Resolve: func(ref codec.Reference) ([]any, error) {
			r := reference.Resolver{Targets: p.after.Targets(), RootGroup: p.Table.RootGroup, Extractors: p.Config.Inherited, From: it.object, Foreseen: func(target reference.Target) *reference.Outputs {
				add(p.byName[readonly.Name(target)], ref.IsOptional())
				return forecast.Unknown()
			}}
			return r.Resolve(ctx, ref)
		},
	}
	for _, decoder.View = range []kinds.View{kinds.ForProvider, kinds.InitProvider} {
		raw, _ := map[kinds.View]manifest.Part{kinds.ForProvider: manifest.ForProvider, kinds.InitProvider: manifest.InitProvider}[decoder.View].Get(it.object)
		_, _ = decoder.Decode(kind.Schema.Body, kind.Fields, "", raw)
		if kind.Added != nil {
			_, _, _ = decoder.Resolved(kind.Definition, "", raw)
			_, _ = decoder.DecodeAdded(kind.Definition, "", raw)
		}
	}
}

// secret names a Secret that the item's manifest does.
func (it *item) secret(namespace, name string) readonly.Name {
	if it.Key.Namespace != "" {
		namespace = it.Key.Namespace
	}
	return secretName(client.ObjectKey{Namespace: namespace, Name: name})
}

// waves orders items so that each comes after what it needs. In a cycle, those go early that need not wait.
// If all must, each is marked as stuck.
func waves(items []*item) (all [][]*item, early []*item) {
	missing, awaited, referrers := map[*item]int{}, map[*item]int{}, map[*item][]need{}
	var wave []*item
	for _, it := range items {
		for _, n := range it.needs {
			if referrers[n.target] = append(referrers[n.target], need{it, n.waits}); n.waits {
				awaited[it]++
			}
		}
		if missing[it] = len(it.needs); missing[it] == 0 {
			wave = append(wave, it)
		}
	}
	for left := items; len(missing) > 0; {
		if len(wave) == 0 {
			left = slices.DeleteFunc(slices.Clone(left), func(it *item) bool { return missing[it] == 0 })
			wave = breakCycles(left, func(it *item) bool { return missing[it] > 0 }, func(it *item) bool { return awaited[it] == 0 })
			early = append(early, wave...)
		}
		all = append(all, wave)
		for _, it := range wave {
			delete(missing, it)
		}
		var next []*item
		for _, it := range wave {
			for _, r := range referrers[it] {
				if r.waits {
					awaited[r.target]--
				}
				if missing[r.target] > 0 {
					if missing[r.target]--; missing[r.target] == 0 {
						next = append(next, r.target)
					}
				}
			}
		}
		wave = next
	}
	return all, slices.DeleteFunc(early, func(it *item) bool { return it.stuck })
}

// breakCycles follows what each item waits for, or else needs, until that comes round. It returns a member of each cycle that it finds.
func breakCycles(items []*item, isLeft, mayGo func(*item) bool) (chosen []*item) {
	next := func(it *item) *item {
		i := slices.IndexFunc(it.needs, func(n need) bool { return isLeft(n.target) && (n.waits || mayGo(it)) })
		return it.needs[i].target
	}
	walkOf := map[*item]*item{}
	for _, start := range items {
		it := start
		for ; walkOf[it] == nil; it = next(it) {
			walkOf[it] = start
		}
		if walkOf[it] != start {
			continue
		}
		member := it
		for !mayGo(member) && next(member) != it {
			member = next(member)
		}
		member.stuck, chosen = !mayGo(member), append(chosen, member)
	}
	return chosen
}
