package engine_test

import (
	"encoding/json"
	"errors"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/manifest"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/status"
)

var everything = engine.Policies{Create: true, Update: true, Delete: true, LateInitialize: true}

// resource is one managed resource, and stands in for the controller around the engine.
// Its kind's timing is zero, so every wait is over unless a test sets one.
type resource struct {
	engine.Request
	t       *testing.T
	kind    *engine.Kind
	object  *unstructured.Unstructured
	cloud   cloud.Account
	server  *cloud.Cloud
	cluster *cluster
	// stored is the cluster's copy of the record.
	stored record.Record
}

// newResource returns a resource that has only been applied. forProvider is YAML.
func newResource(t *testing.T, kind, forProvider string) *resource {
	t.Helper()
	r := &resource{t: t, kind: sandboxKinds(t)[kind], object: &unstructured.Unstructured{}, cluster: &cluster{claims: map[string]bool{}}}
	r.object.SetName("example")
	r.object.SetUID("uid-1")
	r.server = cloud.Start()
	t.Cleanup(r.server.Close)
	r.Login, r.cloud = logIn(t, r.server, r.kind.Provider.Config, loginToken), r.server.Account("tester")
	r.Resource, r.Policies, r.Inputs = annotation.Marks{Object: r.object, RecordName: "record-1"}, everything, r.cluster
	r.Known.Record.BelongTo("uid-1")
	r.edit(forProvider)
	return r
}

// created returns a resource whose object has been created and read.
func created(t *testing.T, kind, forProvider string) *resource {
	t.Helper()
	r := newResource(t, kind, forProvider)
	r.create()
	return r
}

func (r *resource) create() {
	r.t.Helper()
	r.reconcile(creates)
	r.reconcile(upToDate)
}

// reconcile assesses, writes what that asks for, runs the operation if there is one, and checks the outcome.
func (r *resource) reconcile(w want) *engine.Assessment {
	r.t.Helper()
	before := len(r.writes())
	a := r.decide()
	if op := a.Operation; op != nil {
		err := r.begin(op, &a.Report)
		if err == nil {
			err = r.conclude(op, r.call(op), &a.Report)
		}
		a.Report.Note(err)
	}
	r.check(a, r.writes()[before:], w)
	return a
}

// assess also checks what holds for every assessment: it writes nothing, anywhere.
func (r *resource) assess() *engine.Assessment {
	r.t.Helper()
	writes, object, known := r.writes(), r.object.DeepCopy(), asJSON(r.t, r.Known.Record)
	a := r.kind.Assess(r.t.Context(), r.Request)
	equal(r.t, "the writes after Assess", r.writes(), writes)
	equal(r.t, "the object after Assess", r.object, object)
	equal(r.t, "the request's record after Assess", asJSON(r.t, r.Known.Record), known)
	equal(r.t, "whether there is an operation", a.Operation != nil, a.Action >= engine.Create)
	return a
}

// decide assesses and commits until there is an answer, whose report has all that was said on the way.
func (r *resource) decide() *engine.Assessment {
	r.t.Helper()
	var said status.Report
	for range 3 {
		a := r.assess()
		r.commit(a)
		if said.Add(a.Report); a.Action != engine.Reassess {
			said.Fields = a.Report.Fields
			a.Report = said
			return a
		}
	}
	r.t.Fatal("the engine keeps asking for another assessment")
	return nil
}

func (r *resource) commit(a *engine.Assessment) {
	r.t.Helper()
	if a.Acquisition != nil {
		testbed.Must(r.t, a.Acquisition.Confirm(r.t.Context()))
	}
	if a.ExternalName != "" {
		r.annotate(annotation.ExternalName, a.ExternalName)
	}
	r.unannotate(a.UsedAnswers...)
	if a.ForProvider != nil {
		testbed.Must(r.t, manifest.ForProvider.Set(r.object, a.ForProvider))
	}
	delete(r.cluster.claims, a.Release)
	if r.Known = a.Known; a.Store && !r.kind.DataSource {
		r.store()
	}
	if a.Exists {
		testbed.Must(r.t, manifest.AtProvider.Set(r.object, r.kind.AtProvider(a, a.Known.State.Value)))
	}
}

func (r *resource) store() {
	r.stored, r.Resource.RecordStored = r.Known.Record, true
	r.Resource.Mirror(&r.stored)
}

// begin claims and checks the name of a create, announces it and stores its intent.
func (r *resource) begin(op *engine.Operation, report *status.Report) error {
	if op.Action != engine.Create {
		return nil
	}
	key, err := op.KeyToClaim(r.t.Context(), report)
	if key != "" {
		r.cluster.claims[key], err = op.CheckName(r.t.Context(), report, func() bool { return r.stored.Intent != nil && r.stored.Claim == key })
	}
	if err != nil {
		return err
	}
	r.Resource.Announce(op.Attempt, op.ProvenAbsent)
	if op.Retires {
		r.Resource.AnnounceRetirement(r.stored.ExternalName)
	}
	r.annotate(annotation.CreatePending, time.Now().Format(time.RFC3339))
	r.Known, err = op.Intend(r.Known, time.Now())
	r.store()
	return err
}

func (r *resource) call(op *engine.Operation) (result engine.Result) {
	if target := r.kind.Resource(r.Login.Instance, nil); op.Plan == nil {
		result.State, result.Err = target.Delete(r.t.Context(), op.Prior)
	} else {
		result.State, result.Err = target.Apply(r.t.Context(), op.Plan)
	}
	return result
}

func (r *resource) conclude(op *engine.Operation, result engine.Result, report *status.Report) error {
	err := op.Conclude(&r.Known, result, report)
	r.store()
	return errors.Join(result.Err, err)
}

// beginCreate stops just before the call.
func (r *resource) beginCreate() *engine.Operation {
	r.t.Helper()
	a := r.decide()
	r.check(a, nil, want{action: engine.Create})
	testbed.Must(r.t, r.begin(a.Operation, &a.Report))
	return a.Operation
}

// What a person, or an accident, can do to a resource.

func (r *resource) edit(forProvider string) {
	r.set(manifest.ForProvider, forProvider)
	r.object.SetGeneration(r.object.GetGeneration() + 1)
}

func (r *resource) set(part manifest.Part, text string) {
	data, err := yaml.YAMLToJSON([]byte(text))
	testbed.Must(r.t, err)
	testbed.Must(r.t, part.Set(r.object, json.RawMessage(data)))
}

func (r *resource) annotate(name, value string) {
	testbed.Must(r.t, unstructured.SetNestedField(r.object.Object, value, "metadata", "annotations", name))
}

func (r *resource) unannotate(names ...string) {
	for _, name := range names {
		unstructured.RemoveNestedField(r.object.Object, "metadata", "annotations", name)
	}
}

func (r *resource) delete() {
	r.object.SetDeletionTimestamp(new(metav1.Now()))
	r.object.SetGeneration(r.object.GetGeneration() + 1)
}

// restart loses all that was not stored.
func (r *resource) restart() {
	r.Known = engine.Known{Record: r.stored, Since: time.Now()}
	r.Known.Record.BelongTo(r.object.GetUID())
}

func (r *resource) loseRecord() {
	r.stored, r.Resource.RecordStored = record.Record{}, false
	r.restart()
}

// restore brings the resource back from a backup that has neither its record nor its status.
func (r *resource) restore() {
	r.object.SetUID(r.object.GetUID() + "-restored")
	delete(r.object.Object, "status")
	r.loseRecord()
}

// copied returns another resource of the same cluster, with this one's spec and annotations.
func (r *resource) copied(name string) *resource {
	if r.cluster.others == nil {
		r.cluster.others = map[string]*resource{}
	}
	c := &resource{Request: r.Request, t: r.t, kind: r.kind, object: r.object.DeepCopy(), cloud: r.cloud, server: r.server}
	c.cluster = &cluster{claims: map[string]bool{}, others: map[string]*resource{r.object.GetName(): r}}
	c.object.SetName(name)
	c.Resource, c.Inputs, r.cluster.others[name] = annotation.Marks{Object: c.object, RecordName: "record-" + name}, c.cluster, c
	c.restore()
	return c
}

// logInTo changes the ProviderConfig to a new token for an account.
func (r *resource) logInTo(account string) {
	r.Login, r.cloud = logIn(r.t, r.server, r.kind.Provider.Config, account+":another-token"), r.server.Account(account)
	r.Login.Identity = "abroad"
}

func (r *resource) crashBeforeCreating() {
	r.t.Helper()
	r.beginCreate()
	r.restart()
}

func (r *resource) crashAfterCreating() {
	r.t.Helper()
	testbed.Must(r.t, r.call(r.beginCreate()).Err)
	r.restart()
}

// failNext makes the next call of an operation fail.
func (r *resource) failNext(op cloud.Op, fault cloud.Fault) {
	fault.Times = 1
	r.cloud.Inject(cloud.Match{Op: op}, fault)
}
