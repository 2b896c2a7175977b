package sequences

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/internal/annotation"
)

const (
	// patience outlasts the settling period and every wait after a failure.
	patience  = 3 * time.Minute
	maxRounds = 30
)

// world is the cluster, the cloud and the provider of one sequence, on a fake clock.
type world struct {
	model
	t        *testing.T
	api      *api
	cloud    *tap
	process  *process
	warnings warnings
	// random belongs to the current step, so that dropping a step leaves the choices of the others.
	random  *rand.Rand
	outcome outcome
}

// outcome is what came of a sequence.
type outcome struct {
	// story has the steps, and what the provider did after each.
	story    []string
	breaches []breach
	counts   map[string]int
}

// play runs a sequence up to the first step that breaks an invariant.
func play(t *testing.T, s sequence) outcome {
	w := &world{model: model{kind: s.kind}, outcome: outcome{counts: map[string]int{}}, warnings: warnings{of: map[types.UID][]string{}}}
	synctest.Test(t, func(t *testing.T) {
		w.t, w.api, w.cloud = t, newAPI(s.kind.scheme), newTap()
		defer w.cloud.close()
		w.furnish()
		w.process = startProcess(t, w.kind, w.api, &w.warnings)
		defer func() { w.process.stop() }()
		for i, step := range s.steps {
			w.random = rand.New(rand.NewPCG(step.seed, 0))
			if did := step.action.do(w); did != "" {
				w.trace("%s", did)
				w.outcome.counts["Step: "+step.action.name]++
			}
			if step.hurried && i < len(s.steps)-1 {
				continue
			}
			if w.settle(); len(w.outcome.breaches) > 0 {
				return
			}
		}
	})
	return w.outcome
}

// furnish makes the ProviderConfigs, and the objects that are there from before: one name is in each place.
func (w *world) furnish() {
	for _, l := range logins {
		modern, legacy := &providerConfig[namespaced]{}, &providerConfig[clusterScoped]{}
		modern.Name, modern.Spec.Config = l.name, map[string]string{"endpoint": w.cloud.URL, "token": l.token, "region": l.region}
		legacy.Name, legacy.Spec = l.name, modern.Spec
		w.must(w.api.Create(w.t.Context(), modern))
		w.must(w.api.Create(w.t.Context(), legacy))
	}
	if w.kind.stateOnly {
		return
	}
	for _, at := range []address{{"alice", "north", "legacy"}, {"alice", "south", "legacy"}, {"bob", "north", "legacy"}, {"alice", "south", "remote"}} {
		id, given := "", cloud.Fields{"name": at.name, w.kind.note: "outside"}
		if w.kind.regional {
			id = at.id()
		}
		if w.kind.fixed != "" {
			given[w.kind.fixed] = classes[0]
		}
		made := w.cloud.Account(at.account).Put(w.kind.terraformType, id, given)
		w.add(addressOf(at.account, made.ID), made)
	}
}

// settle gives each resource passes, in a random order, until nothing changes and no wait is left.
func (w *world) settle() {
	w.trace("  (the provider runs)")
	for round, waited := 0, false; ; round++ {
		before := w.api.writes()
		wrote := false
		for _, i := range w.random.Perm(len(w.resources)) {
			wrote = w.pass(w.resources[i]) || wrote
		}
		w.resources = slices.DeleteFunc(w.resources, func(r *subject) bool { return r.gone })
		if wrote || w.api.writes() != before {
			if waited = false; round > maxRounds && len(w.resources) > 0 {
				w.fail(breach{progress, "the writes never end"}, w.resources[0], address{})
				return
			}
			time.Sleep(time.Second)
			continue
		}
		if waited || !slices.ContainsFunc(w.resources, func(r *subject) bool { return r.deleting || !r.healthy() }) {
			break
		}
		waited = true
		time.Sleep(patience)
	}
	if w.judgeRest(); len(w.outcome.breaches) == 0 {
		for _, r := range w.resources {
			if what := w.unfinished(r); what != "" {
				w.fail(breach{progress, what}, r, r.home)
			}
		}
	}
	// The next step comes within the settling period, after it, or after the time that a restore may take.
	time.Sleep(pick(w, 0, time.Minute, time.Minute, time.Minute, time.Minute, 2*time.Hour))
}

// pass runs one pass and its operation to the end, so that every write is this resource's.
func (w *world) pass(r *subject) (changed bool) {
	wasGone := r.gone
	if wasGone && slices.ContainsFunc(w.resources, func(other *subject) bool { return other.key == r.key && !other.gone }) {
		return false
	}
	result, err := w.process.reconcilers[r.key.Namespace != ""].Reconcile(w.t.Context(), reconcile.Request{NamespacedName: r.key})
	synctest.Wait()
	w.outcome.counts["Passes"]++
	if !wasGone {
		w.refresh(r)
	}
	writes := w.cloud.take()
	for _, c := range writes {
		w.outcome.counts["Cloud: "+string(c.op)]++
		w.judgeWrite(r, c)
	}
	switch {
	case !r.gone:
		if err == nil && result.RequeueAfter > 0 {
			w.judgeStatus(r)
		}
		w.judgeSecret(r)
	case !wasGone:
		// A real controller hears of the deletion.
		w.pass(r)
	}
	return len(writes) > 0
}

// refresh reads a resource. If it is gone, so is its connection Secret.
func (w *world) refresh(r *subject) {
	err := w.api.Get(w.t.Context(), r.key, r.live)
	if r.gone = kerrors.IsNotFound(err); r.gone {
		w.trace("    %s is gone", r)
		err = client.IgnoreNotFound(w.api.Delete(w.t.Context(), w.connection(r)))
	}
	w.must(err)
}

func connectionKey(key client.ObjectKey) client.ObjectKey {
	return client.ObjectKey{Namespace: cmp.Or(key.Namespace, "shared"), Name: key.Name}
}

// connection returns a resource's connection Secret, which is blank if there is none.
func (w *world) connection(r *subject) *corev1.Secret {
	secret := &corev1.Secret{}
	w.must(client.IgnoreNotFound(w.api.Get(w.t.Context(), connectionKey(r.key), secret)))
	return secret
}

// submit creates a resource from its manifest, or with from, out of the YAML of another.
func (w *world) submit(r *subject, from managed) {
	secret := connectionKey(r.key)
	if r.key.Namespace == "" {
		mg := &clusterScoped{}
		mg.Spec.DeletionPolicy = xpv2.DeletionDelete
		mg.SetWriteConnectionSecretToReference(&xpv2.SecretReference{Namespace: secret.Namespace, Name: secret.Name})
		r.live = mg
	} else {
		mg := &namespaced{}
		mg.SetWriteConnectionSecretToReference(&xpv2.LocalSecretReference{Name: secret.Name})
		r.live = mg
	}
	r.live.SetName(r.key.Name)
	r.live.SetNamespace(r.key.Namespace)
	if *r.spec() = r.args; from != nil {
		*r.spec() = *from.forProvider()
		r.live.SetAnnotations(from.GetAnnotations())
		r.live.SetFinalizers(from.GetFinalizers())
	} else if r.pinned != "" {
		meta.SetExternalName(r.live, r.pinned)
	}
	r.express()
	w.must(w.api.Create(w.t.Context(), r.live))
}

// update sends a change of the live resource, with the settings as they are now.
func (w *world) update(r *subject) {
	r.express()
	w.must(w.api.Update(w.t.Context(), r.live))
}

// express puts the settings of the manifest into the live resource.
func (r *subject) express() {
	policies := xpv2.ManagementPolicies{xpv2.ManagementActionAll}
	switch legacy, isLegacy := r.live.(*clusterScoped); {
	case r.observes:
		policies = xpv2.ManagementPolicies{xpv2.ManagementActionObserve}
	case r.orphans && isLegacy:
		legacy.SetDeletionPolicy(xpv2.DeletionOrphan)
	case r.orphans:
		policies = xpv2.ManagementPolicies{xpv2.ManagementActionObserve, xpv2.ManagementActionCreate, xpv2.ManagementActionUpdate, xpv2.ManagementActionLateInitialize}
	}
	r.live.SetManagementPolicies(policies)
	r.live.useConfig(r.login.name)
	if meta.RemoveAnnotations(r.live, annotation.AllowReplace); r.allowReplace {
		meta.AddAnnotations(r.live, map[string]string{annotation.AllowReplace: "true"})
	}
}

func (w *world) trace(format string, args ...any) {
	w.outcome.story = append(w.outcome.story, fmt.Sprintf(format, args...))
}

func (w *world) fail(b breach, r *subject, at address) {
	if slices.Contains(w.outcome.breaches, b) {
		return
	}
	w.outcome.breaches = append(w.outcome.breaches, b)
	synced := r.live.GetCondition(xpv2.TypeSynced)
	w.trace("  ! %s: %s (%s)", r, b.how, at)
	w.trace("  !   external name %q, Ready %s, Synced %s %s", r.annotation(), r.live.GetCondition(xpv2.TypeReady).Status, synced.Status, synced.Message)
}

func (w *world) must(err error) {
	w.t.Helper()
	testbed.Must(w.t, err)
}
