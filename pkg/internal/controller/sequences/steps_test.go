package sequences

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	coordinationv1 "k8s.io/api/coordination/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/kube"
)

// action is something that a user or an accident does. do says what it did, or nothing if it does not apply just now.
type action struct {
	name   string
	weight int
	do     func(*world) string
}

// A sequence begins with one of the first two.
var actions = []*action{
	{"apply", 9, (*world).apply},
	{"adopt", 9, (*world).adopt},
	{"edit in place", 5, onOne((*world).edit)},
	{"edit to replace", 10, onOne((*world).editToReplace)},
	{"copy", 6, onOne((*world).copy)},
	{"rename", 5, onOne((*world).rename)},
	{"re-point", 5, onOne((*world).repoint)},
	{"observe only, or back", 7, onOne((*world).toggleObserving)},
	{"orphan", 4, onOne((*world).orphan)},
	{"delete", 7, onOne((*world).delete)},
	{"restore with records", 3, func(w *world) string { return w.restore(true) }},
	{"restore without records", 4, func(w *world) string { return w.restore(false) }},
	{"change of ProviderConfig", 7, onOne((*world).changeConfig)},
	{"outside deletion", 6, (*world).deleteOutside},
	{"re-apply", 8, onOne((*world).reapply)},
	{"restart", 5, (*world).restart},
}

// The choices are few, so that resources meet.
var (
	namespaces    = []string{"blue", "green", ""}
	resourceNames = []string{"a", "b", "c"}
	objectNames   = []string{"audit", "trail", "audit", "trail", "legacy"}
	classes       = []string{"hot", "cold"}
)

const maxResources = 4

func pick[T any](w *world, from ...T) (picked T) {
	if len(from) > 0 {
		picked = from[w.random.IntN(len(from))]
	}
	return picked
}

func (w *world) oneIn(n int) bool { return w.random.IntN(n) == 0 }

func where[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !keep(item) })
}

// onOne acts on a resource that is not being deleted.
func onOne(do func(*world, *subject) string) func(*world) string {
	return func(w *world) string {
		if r := pick(w, where(w.resources, func(r *subject) bool { return !r.deleting })...); r != nil {
			return do(w, r)
		}
		return ""
	}
}

func (w *world) full() bool { return len(w.resources) >= maxResources }

// freeKey may return that of a resource which is gone.
func (w *world) freeKey(namespaces, names []string) (key client.ObjectKey, found bool) {
	for range 20 {
		key = client.ObjectKey{Namespace: pick(w, namespaces...), Name: pick(w, names...)}
		if !slices.ContainsFunc(w.resources, func(r *subject) bool { return r.key == key && !r.gone }) {
			return key, true
		}
	}
	return key, false
}

func (r *subject) describe() string {
	s := r.spec()
	parts := []string{r.login.name}
	for _, part := range [][2]string{{"external-name", r.annotation()}, {"name", s.Name}, {"region", s.Region}, {"class", s.Class}, {"cidr", s.CIDR}} {
		if part[1] != "" {
			parts = append(parts, part[0]+"="+part[1])
		}
	}
	if r.allowReplace {
		parts = append(parts, "allow-replace")
	}
	if r.observes {
		parts = append(parts, "observe-only")
	}
	return fmt.Sprintf("%s {%s}", r, strings.Join(parts, ", "))
}

// enter submits a new resource.
func (w *world) enter(r *subject, from managed) (entered bool) {
	if r.key, entered = w.freeKey(namespaces, resourceNames); entered {
		r.named = r.pinned
		w.submit(r, from)
		w.resources = append(w.resources, r)
	}
	return entered
}

func (w *world) apply() string {
	r := &subject{login: pick(w, append(logins[:1:1], logins...)...), args: fields{Name: pick(w, objectNames...)}, allowReplace: w.oneIn(4)}
	if w.kind.fixed != "" {
		*w.kind.fixedIn(&r.args) = pick(w, classes...)
	}
	if w.kind.regional {
		r.args.Region = pick(w, append([]string{"", ""}, regions...)...)
		if w.oneIn(3) {
			r.args.Name = ""
		} else if w.oneIn(2) {
			r.pinned = r.args.Name
		}
	}
	if w.full() || !w.enter(r, nil) {
		return ""
	}
	return "apply " + r.describe()
}

// anObject prefers one that a resource has.
func (w *world) anObject() *object {
	if kept := where(w.objects, func(o *object) bool { return !o.gone && o.keeper != nil }); len(kept) > 0 && w.oneIn(2) {
		return pick(w, kept...)
	}
	return pick(w, where(w.objects, (*object).exists)...)
}

// aimAt writes a manifest for an object. Now and then it gets something wrong.
func (w *world) aimAt(r *subject, o *object) {
	r.login = pick(w, where(logins, func(l login) bool { return l.account == o.at.account })...)
	r.pinned, r.args = o.at.name, fields{Name: o.label, Region: o.at.region}
	*w.kind.noteIn(&r.args) = pick(w, "", o.note, "adopted")
	if w.kind.regional {
		if r.args.Name = pick(w, "", o.label); r.login.region == o.at.region && w.oneIn(2) {
			r.args.Region = ""
		}
	}
	fixed := w.kind.fixedIn(&r.args)
	*fixed = pick(w, "", o.fixed)
	switch mistake := w.random.IntN(10); {
	case mistake < 2 && w.kind.fixed != "":
		*fixed = other(w, classes, o.fixed)
	case mistake == 2:
		r.args.Name = other(w, objectNames, o.label)
	case mistake == 3 && w.kind.regional:
		r.args.Region = other(w, regions, o.at.region)
	}
}

func other[T comparable](w *world, from []T, than T) T {
	return pick(w, where(from, func(item T) bool { return item != than })...)
}

func (w *world) adopt() string {
	o, r := w.anObject(), &subject{allowReplace: w.oneIn(3), observes: w.oneIn(6)}
	if o == nil || w.full() {
		return ""
	}
	if w.aimAt(r, o); !w.enter(r, nil) {
		return ""
	}
	return "adopt with " + r.describe()
}

// set changes an argument in the manifest and in the live resource.
func (r *subject) set(argument func(*fields) *string, value string) {
	*argument(&r.args), *argument(r.spec()) = value, value
}

func nameIn(f *fields) *string   { return &f.Name }
func regionIn(f *fields) *string { return &f.Region }

func (w *world) edit(r *subject) string {
	if w.kind.stateOnly {
		return ""
	}
	r.set(w.kind.noteIn, fmt.Sprint("note ", w.random.IntN(1000)))
	w.update(r)
	return fmt.Sprintf("edit the %s of %s", w.kind.note, r)
}

func (w *world) editToReplace(r *subject) string {
	switch choice := w.random.IntN(4); {
	case w.kind.stateOnly || (w.kind.regional && choice == 0):
		r.set(nameIn, other(w, objectNames, r.spec().Name))
		r.renamed = true
	case w.kind.regional && choice == 1:
		r.set(regionIn, other(w, regions, w.resolve(r, "").region))
	case w.kind.fixed != "":
		r.set(w.kind.fixedIn, other(w, classes, *w.kind.fixedIn(r.spec())))
	}
	r.allowReplace = !w.oneIn(3)
	w.update(r)
	return "edit " + r.describe()
}

// duplicate applies the YAML of a resource, with all its annotations, under another key.
func (w *world) duplicate(r *subject, newName bool) *subject {
	from := kube.Copy(r.live)
	if newName {
		from.forProvider().Name = other(w, objectNames, r.spec().Name)
	}
	c := &subject{
		args: *from.forProvider(), pinned: r.annotation(), login: r.login, allowReplace: r.allowReplace, observes: r.observes,
		home: r.home, isCopy: r.annotation() != "",
		// It may come upon a record of its original's.
		drawn: r.drawn, mayPublish: r.drawn != "",
	}
	if !w.enter(c, from) {
		return nil
	}
	return c
}

func (w *world) copy(r *subject) string {
	if w.full() {
		return ""
	}
	if c := w.duplicate(r, w.oneIn(3)); c != nil {
		return fmt.Sprintf("copy %s to %s", r, c.describe())
	}
	return ""
}

// rename either hands the object over with the annotations, or changes the name in Git, whose applier prunes the old resource.
func (w *world) rename(r *subject) string {
	// Written by hand, the external name of a kind that lives only in state is a value to import.
	if w.oneIn(3) && (!w.kind.stateOnly || r.pinned == "") {
		if c := (&subject{args: r.args, pinned: r.pinned, login: r.login, allowReplace: r.allowReplace, observes: r.observes}); w.enter(c, nil) {
			return fmt.Sprintf("rename: apply %s, and %s", c.describe(), w.delete(r))
		}
	} else if c := w.duplicate(r, false); c != nil {
		return fmt.Sprintf("rename: copy to %s, and %s", c.describe(), w.orphan(r))
	}
	return ""
}

func (w *world) repoint(r *subject) string {
	o := w.anObject()
	// A name that was superseded is no new request.
	if o == nil || o.at.name == r.annotation() || (o.at.name == r.home.name && o != r.object) || slices.Contains(r.superseded, o.at.name) {
		return ""
	}
	if r.pinned = o.at.name; !w.oneIn(4) {
		w.aimAt(r, o)
		*r.spec() = r.args
	}
	r.named, r.stale = r.pinned, false
	r.letGo()
	meta.SetExternalName(r.live, r.pinned)
	w.update(r)
	return "re-point " + r.describe()
}

func (w *world) toggleObserving(r *subject) string {
	if watching := where(w.resources, func(r *subject) bool { return r.observes && !r.deleting }); len(watching) > 0 && !w.oneIn(3) {
		r = pick(w, watching...)
	}
	r.observes = !r.observes
	r.letGo()
	if w.update(r); r.observes {
		return fmt.Sprintf("only observe with %s", r)
	}
	return fmt.Sprintf("manage with %s", r)
}

func (w *world) orphan(r *subject) string {
	r.orphans = true
	r.letGo()
	w.update(r)
	w.delete(r)
	return fmt.Sprintf("orphan %s", r)
}

func (w *world) delete(r *subject) string {
	r.deleting = true
	w.must(w.api.Delete(w.t.Context(), r.live))
	w.refresh(r)
	return fmt.Sprintf("delete %s", r)
}

func (w *world) changeConfig(r *subject) string {
	r.login, r.sure = other(w, logins, r.login), false
	w.update(r)
	return "change the ProviderConfig of " + r.describe()
}

func (w *world) deleteOutside() string {
	o := pick(w, where(w.objects, func(o *object) bool {
		return !o.gone && slices.ContainsFunc(w.resources, func(r *subject) bool { return r.home == o.at })
	})...)
	if o == nil {
		return ""
	}
	o.gone = w.cloud.Account(o.at.account).Remove(w.kind.terraformType, o.at.id())
	return fmt.Sprintf("delete %s outside", o.at)
}

// reapply puts back what the manifest sets. It leaves the rest, which other field managers own.
func (w *world) reapply(r *subject) string {
	superseded := func(r *subject) bool { return !r.deleting && r.pinned != "" && r.pinned != r.annotation() }
	if r = cmp.Or(pick(w, where(w.resources, superseded)...), r); superseded(r) {
		r.stale = true
		meta.SetExternalName(r.live, r.pinned)
	}
	for _, argument := range []func(*fields) *string{nameIn, regionIn, w.kind.fixedIn} {
		*argument(r.spec()) = cmp.Or(*argument(&r.args), *argument(r.spec()))
	}
	w.update(r)
	return "re-apply " + r.describe()
}

func (w *world) restart() string {
	w.process.stop()
	w.process = startProcess(w.t, w.kind, w.api, &w.warnings)
	return "restart the provider"
}

// restore loses the cluster, and brings the resources back with new UIDs and no status. One may come back in another namespace.
func (w *world) restore(records bool) string {
	if len(w.resources) == 0 || slices.ContainsFunc(w.resources, func(r *subject) bool { return r.deleting }) {
		return ""
	}
	did, moved := "restore with records", pick(w, append([]*subject{nil, nil}, w.resources...)...)
	if !records {
		did = "restore without records"
	}
	w.api.drop(func(o client.Object) bool {
		switch o.(type) {
		case managed, *usage, *clusterUsage, *coordinationv1.Lease:
			return true
		}
		return !records && o.GetNamespace() == recordNamespace
	})
	for _, r := range w.resources {
		secret, key := w.connection(r), r.key
		if free, found := w.freeKey(namespaces, []string{r.key.Name}); found && r == moved {
			did += ", and move " + r.String()
			r.key, r.carried = free, r.annotation()
			did += " to " + r.String()
		}
		if secret.Name != "" {
			w.must(w.api.Delete(w.t.Context(), secret))
			// Some tools keep the owner, under its old UID.
			if secret.Namespace = connectionKey(r.key).Namespace; r.key != key || w.oneIn(2) {
				secret.OwnerReferences = nil
			}
			w.must(w.api.Create(w.t.Context(), secret))
		}
		if r.sure = false; !records || r.key != key {
			r.forgot, r.adopted, r.created = true, false, false
		}
		said := w.warnings.of[r.live.GetUID()]
		w.submit(r, r.live)
		w.warnings.of[r.live.GetUID()] = said
	}
	for _, o := range w.objects {
		o.contested = true
	}
	w.restart()
	return did
}
