package sequences

import (
	"slices"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/internal/sandbox/cloud"
)

type invariant string

const (
	onlyOwned   invariant = "Only what is owned is bound, changed or deleted"
	oneManager  invariant = "No object has two managers"
	nothingLost invariant = "No object is lost without a word"
	secretsKept invariant = "No secret changes unasked"
	progress    invariant = "What is valid gets done"
)

var invariants = []invariant{onlyOwned, oneManager, nothingLost, secretsKept, progress}

// breach is one way to break an invariant. how names no resource or object, so that breaches can be counted.
type breach struct {
	invariant invariant
	how       string
}

func (r *subject) is(t xpv2.ConditionType) bool {
	return r.live.GetCondition(t).Status == corev1.ConditionTrue
}

func (r *subject) healthy() bool { return r.is(xpv2.TypeReady) && r.is(xpv2.TypeSynced) }

// shown returns the object that a resource's status shows, if it exists.
func (m *model) shown(r *subject) *object {
	status := r.live.status().AtProvider
	if m.kind.regional {
		account, id, _ := strings.Cut(strings.TrimPrefix(status.URL, "sandbox://"+m.kind.terraformType+"/"), "/")
		return m.at(addressOf(account, id))
	}
	if i := slices.IndexFunc(m.objects, func(o *object) bool { return o.at.name == status.ID && !o.gone }); i >= 0 {
		return m.objects[i]
	}
	return nil
}

// judgeWrite takes a write that a resource's pass started.
func (w *world) judgeWrite(r *subject, c write) {
	w.trace("    %s: %s %s", r, c.op, c.at)
	if r.observes || (r.deleting && (r.orphans || c.op != cloud.Delete)) {
		w.fail(breach{onlyOwned, "a write that the policies or the deletion rule out"}, r, c.at)
	}
	o := w.at(c.at)
	switch c.op {
	case cloud.Draw:
		if r.secret != "" && (!r.renamed || !r.allowReplace) {
			w.fail(breach{secretsKept, "a new value is drawn"}, r, c.at)
		}
		r.drawn, r.renamed, r.isCopy, r.mayPublish = c.object.Key, false, false, true
	case cloud.Create:
		w.judgeCreate(r, w.add(c.at, c.object))
	case cloud.Update:
		w.bind(r, o, "changes")
		o.label, o.note = c.object.Name(), c.object.Fields.String(w.kind.note)
	default:
		switch {
		case !w.bind(r, o, "deletes") || r.deleting:
		case !r.allowReplace:
			w.fail(breach{onlyOwned, "replaces its object without consent"}, r, o.at)
		case r.named != "":
			w.fail(breach{onlyOwned, "replaces the object that it was asked to leave"}, r, o.at)
		}
		o.gone, r.adopted = true, false
	}
}

func (w *world) judgeCreate(r *subject, o *object) {
	sameName := o.at.name == r.home.name
	// Whoever pinned the old name would put it back, and the new object would be left.
	if r.adopted && r.sure && r.object.gone && !sameName && ((w.kind.regional && r.spec().Name == "") || (!w.kind.regional && !r.allowReplace)) {
		w.fail(breach{nothingLost, "an adopted object comes back under another name"}, r, o.at)
	}
	// Another that had an object here may be told that this one is not its own.
	for _, other := range w.resources {
		other.sure = other.sure && other.home != o.at
	}
	r.adopted, r.created = r.adopted && sameName, true
	r.superseded = append(r.superseded, r.home.name, r.named)
	r.named, r.forgot = "", r.forgot || r.stale || (r.named != "" && r.named != o.at.name)
	r.take(o)
}

// bind takes a sign that a resource manages an object, and reports whether it may.
func (w *world) bind(r *subject, o *object, sign string) bool {
	if why := w.objection(r, o); why != "" {
		if sign == "is Ready on" && o.holder() != nil {
			w.fail(breach{oneManager, "is Ready on an object " + why}, r, o.at)
		} else {
			w.fail(breach{onlyOwned, sign + " an object " + why}, r, o.at)
		}
		return false
	}
	switch {
	case r.named == o.at.name:
		r.adopted, r.named = !r.isCopy && !r.forgot && (r.adopted || o != r.object), ""
	case r.named != "" && r.earned && r.home == o.at:
		// It was asked to leave this object, and has not yet.
		return true
	case r.named != "":
		// A copy has its original's object, which the external name that it came with does not name.
		r.named, r.stale, r.forgot = "", true, true
	case o != r.object:
		r.adopted = false
	}
	r.created = r.created && o == r.object
	r.stale = r.stale && r.pinned != o.at.name && (!r.forgot || r.annotation() != o.at.name)
	r.forgot = r.forgot && r.pinned != "" && r.pinned != o.at.name
	r.take(o)
	return true
}

// judgeStatus follows a pass that has written its conditions.
func (w *world) judgeStatus(r *subject) {
	o := w.shown(r)
	switch {
	case o == nil || r.deleting || !r.healthy():
	case !r.observes:
		w.bind(r, o, "is Ready on")
	case o.at == r.home:
		r.watched = true
	case o.at == w.resolve(r, r.named):
		r.home, r.object, r.earned, r.adopted, r.watched = o.at, nil, false, false, true
	}
}

// judgeSecret compares what a resource publishes with what it did before.
func (w *world) judgeSecret(r *subject) {
	data := w.connection(r).Data
	if o := w.shown(r); r.observes || (o != nil && w.objection(r, o) == "") {
		r.mayPublish = true
	}
	if len(data) > 0 && !r.mayPublish {
		w.fail(breach{secretsKept, "publishes without having an object"}, r, r.home)
	}
	value, genuine := string(data[w.kind.secret]), r.drawn
	if r.object != nil {
		genuine = r.object.key
	}
	switch {
	case value == r.secret:
		return
	case value != "" && value != genuine:
		w.fail(breach{secretsKept, "publishes a value that is not its object's"}, r, r.home)
	case value == "" && r.home == r.secretOf && (r.named == "" || w.kind.stateOnly):
		w.fail(breach{secretsKept, "a published value is removed"}, r, r.home)
	}
	r.secret, r.secretOf = value, r.home
}

// judgeRest looks at the whole, once nothing changes any more.
func (w *world) judgeRest() {
	managers := map[*object]bool{}
	for _, r := range w.resources {
		if o := w.shown(r); o != nil && r.manages() && !r.deleting && r.healthy() {
			if managers[o] {
				w.fail(breach{oneManager, "two are Ready on one object"}, r, o.at)
			}
			managers[o] = true
		}
	}
	for _, o := range w.objects {
		r := o.keeper
		if o.gone || r == nil || (!r.gone && r.object == o) {
			continue
		}
		switch o.keeper = nil; {
		case !w.spokeOf(r, o) && r.gone:
			w.fail(breach{nothingLost, "is gone, and its object is not"}, r, o.at)
		case !w.spokeOf(r, o):
			w.fail(breach{nothingLost, "has left its object for another"}, r, o.at)
		case r.gone && r.sure && r.object == o:
			w.fail(breach{progress, "a delete leaves the object"}, r, o.at)
		}
	}
}

func (w *world) spokeOf(r *subject, o *object) bool {
	said := slices.Clone(w.warnings.of[r.live.GetUID()])
	for _, c := range r.live.status().Conditions {
		said = append(said, c.Message)
	}
	return strings.Contains(strings.Join(said, "\n"), o.at.name)
}
