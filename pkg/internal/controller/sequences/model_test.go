package sequences

import (
	"cmp"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/internal/sandbox/cloud"
)

// object is something in the cloud. A namesake at the same address is another object.
type object struct {
	at                      address
	label, fixed, note, key string
	gone                    bool
	// keeper answers for the object, until its user asks it to let go or another resource takes over.
	keeper *subject
	// contested is set from a restore until a resource shows that it has the object. Any that may have it can win.
	contested bool
}

// holder is the resource that no other may take the object from.
func (o *object) holder() *subject {
	if r := o.keeper; r != nil && !o.contested && !r.gone && r.object == o {
		return r
	}
	return nil
}

func (o *object) exists() bool { return o != nil && !o.gone }

// subject is a managed resource. It stays the same one through a restore.
type subject struct {
	key client.ObjectKey
	// live is the resource as the API server last had it.
	live managed

	// What its user has written. The provider can add to the live spec, and change the live external name.
	args                                            fields
	pinned                                          string
	login                                           login
	allowReplace, observes, orphans, deleting, gone bool

	// home is the address of its object, even if that is gone. A copy starts with its original's.
	home   address
	object *object
	// named is an external name that its user gave, until it manages that object.
	named string
	// carried is the external name with which it came to another namespace, where that is all that it has to go by.
	carried string
	// earned is set once it has managed the object at home, watched once it has observed that.
	earned, watched bool
	// adopted is set while its object is one that its user named, and created while it is one that it made. Neither is where that is open to doubt.
	adopted, created bool
	// isCopy is set until a copy has an object or a value.
	isCopy bool
	// sure is set while nothing can have made it doubt its object: no restore, other ProviderConfig or pause in managing.
	sure bool
	// stale is set while its external name is one that it has superseded. forgot is set if it may not know what became of its pinned name.
	stale, forgot bool
	superseded    []string

	// secret is the value that it has published, for the object at secretOf.
	secret     string
	secretOf   address
	mayPublish bool
	// drawn is the value of a kind that lives only in state, and renamed is set if its user has since asked for another.
	drawn   string
	renamed bool
}

func (r *subject) String() string {
	return cmp.Or(r.key.Namespace, "cluster") + "/" + r.key.Name
}

func (r *subject) spec() *fields      { return r.live.forProvider() }
func (r *subject) annotation() string { return meta.GetExternalName(r.live) }
func (r *subject) manages() bool      { return !r.observes && !r.gone }

// letGo follows a user's request to leave the object.
func (r *subject) letGo() {
	if r.sure, r.created = false, false; r.object != nil && r.object.keeper == r {
		r.object.keeper = nil
	}
}

// take notes that the resource manages an object.
func (r *subject) take(o *object) {
	r.object, r.home, r.earned, r.sure, r.mayPublish = o, o.at, true, true, true
	o.keeper, o.contested, r.isCopy, r.carried = r, false, false, ""
}

// model is what the test knows from the steps, the cloud and the public side of the resources. It never reads a record.
type model struct {
	kind      *kind
	resources []*subject
	objects   []*object
}

func (m *model) at(a address) *object {
	if i := slices.IndexFunc(m.objects, func(o *object) bool { return o.at == a && !o.gone }); i >= 0 {
		return m.objects[i]
	}
	return nil
}

func (m *model) add(at address, made cloud.Object) *object {
	o := &object{at: at, label: made.Name(), fixed: made.Fields.String(m.kind.fixed), note: made.Fields.String(m.kind.note), key: made.Key}
	m.objects = append(m.objects, o)
	return o
}

// resolve returns where a name leads with a resource's ProviderConfig and spec.
func (m *model) resolve(r *subject, name string) address {
	if !m.kind.regional {
		return address{account: r.login.account, name: name}
	}
	return address{r.login.account, cmp.Or(r.spec().Region, r.login.region), name}
}

// contradicts reports whether a spec describes another object.
func (m *model) contradicts(r *subject, o *object) bool {
	s := r.spec()
	return m.kind.regional && (cmp.Or(s.Name, o.at.name) != o.at.name || cmp.Or(s.Region, o.at.region) != o.at.region)
}

// replaces reports whether a spec cannot be reached by updating an object.
func (m *model) replaces(r *subject, o *object) bool {
	return m.contradicts(r, o) || cmp.Or(*m.kind.fixedIn(r.spec()), o.fixed) != o.fixed
}

// objection says why a resource may not manage an object. It is empty if it may.
func (m *model) objection(r *subject, o *object) string {
	// With its record lost, or its object another's, a pinned name is all that a resource may have to go by.
	home := m.at(r.home)
	ousted := home != nil && home.holder() != nil && home.holder() != r
	named := m.resolve(r, r.named) == o.at || ((r.forgot || ousted) && m.resolve(r, r.pinned) == o.at) || m.resolve(r, r.carried) == o.at
	switch holder := o.holder(); {
	case r.observes:
		return "while it only observes"
	case holder == r:
		return ""
	case holder != nil:
		return "that another resource manages"
	case r.earned && r.home == o.at:
		return ""
	case !named && r.home != o.at:
		return "that its user did not name"
	case m.contradicts(r, o):
		return "whose name or region contradicts its manifest"
	case m.replaces(r, o) && !r.allowReplace:
		return "that it would replace, without consent"
	case r.deleting && (!r.watched || r.home != o.at):
		return "that it adopted while being deleted"
	}
	return ""
}

// hasRival reports whether another resource has managed an address, and so may rightly keep this one from it.
func (m *model) hasRival(r *subject, a address) bool {
	return slices.ContainsFunc(m.resources, func(other *subject) bool { return other != r && other.manages() && other.earned && other.home == a })
}
