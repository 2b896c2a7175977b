package sequences

import (
	"cmp"
	"slices"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
)

// unfinished says what a resource at rest should have done. It asks only for what leaves no room for doubt,
// so that a provider may stop wherever it has a reason, and still cannot pass by refusing everything.
func (m *model) unfinished(r *subject) string {
	switch {
	case r.deleting:
		return m.unfinishedDelete(r)
	case m.kind.stateOnly:
		return unfinishedValue(r)
	case r.stale && r.forgot:
		return ""
	case r.named != "":
		return m.unfinishedAdoption(r)
	case r.object.exists():
		return m.unfinishedChange(r, r.object)
	case r.observes:
		return ""
	}
	return m.unfinishedCreate(r)
}

func (m *model) unfinishedDelete(r *subject) string {
	hadObject := r.earned || r.watched || (r.mayPublish && r.named != "")
	inDoubt := r.named != "" || (r.stale && r.forgot) || (!r.sure && (m.at(r.home) == nil || r.home.account != r.login.account))
	if hadObject && inDoubt && !r.observes && !r.orphans {
		return ""
	}
	return "a delete does not finish"
}

func unfinishedValue(r *subject) string {
	if r.isCopy || r.observes || (r.renamed && !r.allowReplace) || (r.healthy() && r.secret != "" && r.secret == r.drawn) {
		return ""
	}
	return "a value is not Ready and published"
}

func (m *model) unfinishedAdoption(r *subject) string {
	target := m.resolve(r, r.named)
	o := m.at(target)
	// A name can mean the object of that name in the account or the region where the resource was before.
	if r.home != (address{}) && r.home != target && (r.home.account != target.account || r.home.region != target.region || r.isCopy) {
		return ""
	}
	switch {
	case r.observes:
		if o != nil && !m.replaces(r, o) && (!r.healthy() || m.shown(r) != o) {
			return "an observer is not Ready on its object"
		}
	case m.hasRival(r, target):
	case o != nil && m.objection(r, o) == "" && !m.contradicts(r, o) && (r.allowReplace || !m.replaces(r, o)):
		return "an adoption or a handover does not complete"
	case o == nil && m.kind.regional && r.spec().Name == r.named && r.home == (address{}) && !m.mayBeAnothers(r, target):
		return "an object with a pinned name is not created"
	}
	return ""
}

func (m *model) unfinishedChange(r *subject, o *object) string {
	successor := m.resolve(r, cmp.Or(r.spec().Name, o.at.name))
	switch {
	case o.at.account != r.login.account || (!r.observes && o.holder() != r && m.hasRival(r, o.at)):
	case m.replaces(r, o):
		if r.allowReplace && r.sure && (!m.kind.regional || ((successor == o.at || m.at(successor) == nil) && !m.hasRival(r, successor))) {
			return "a replacement with consent is not done"
		}
	case m.resolve(r, o.at.name) != o.at:
		// Another default region may or may not count as a change.
	case !r.is(xpv2.TypeReady) || m.shown(r) != o || (!r.stale && !r.is(xpv2.TypeSynced)):
		if r.stale {
			return "a superseded name that is put back stops the resource"
		}
		return "is not Ready and Synced on its object"
	case r.stale && r.annotation() != r.pinned:
		return "fights its applier over the external name"
	case !r.observes && cmp.Or(*m.kind.noteIn(r.spec()), o.note) != o.note:
		return "an update is not done"
	}
	return ""
}

func (m *model) unfinishedCreate(r *subject) string {
	target := m.resolve(r, cmp.Or(r.spec().Name, r.home.name))
	switch {
	case m.kind.regional && (m.at(target) != nil || m.hasRival(r, target)):
	case r.home == address{}:
		return "an object is not created"
	case r.sure && !r.stale && m.at(r.home) == nil && !m.hasRival(r, r.home) && (r.created || m.kind.regional || r.allowReplace):
		return "an object that is gone is not created again"
	}
	return ""
}

// mayBeAnothers reports whether a missing object may be left to a resource that once had it, and still exists.
func (m *model) mayBeAnothers(r *subject, a address) bool {
	return slices.ContainsFunc(m.objects, func(o *object) bool { return o.at == a }) &&
		slices.ContainsFunc(m.resources, func(other *subject) bool { return other != r && !other.gone && other.earned })
}
