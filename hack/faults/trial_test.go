package faults

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

const (
	settlingPeriod = 6 * time.Second
	// givenUpOn is how long after its last sign of life that a create is made again.
	givenUpOn = settlingPeriod/2 + settlingPeriod

	firstValue, secondValue = "first", "second"
	// quickSample is how many subjects a scenario has in the quick run, unless it says otherwise.
	quickSample = 10
)

// trial is one scenario's provider, cloud and subjects.
type trial struct {
	*harness.Sandbox
	scenario scenario
	random   *rand.Rand
	subjects []*subject
	// extra counts what a scenario found by itself.
	extra tally
}

func newTrial(t *testing.T, s scenario) *trial {
	name := fnv.New64()
	name.Write([]byte(s.name))
	// No poll comes to the rescue: recovery must wake itself.
	flags := append([]string{"--poll=1h", "--max-reconcile-rate=200", "--settling-period=" + settlingPeriod.String()}, s.flags...)
	return &trial{
		Sandbox:  harness.NewSandbox(t, harness.Options{Own: true, Flags: flags, Form: s.form, RuntimeConfig: s.runtimeConfig}),
		scenario: s, random: rand.New(rand.NewPCG(*seed, name.Sum64())),
	}
}

// cast makes a subject for each kind at each step. A sample takes every step once before it takes one twice.
func (tr *trial) cast(steps ...step) {
	var rounds [][]*subject
	for _, st := range steps {
		suited := slices.DeleteFunc(slices.Clone(kinds(st.op)), func(k kind) bool { return !st.suits(k) })
		for round, at := range tr.random.Perm(len(suited)) {
			if round == len(rounds) {
				rounds = append(rounds, nil)
			}
			rounds[round] = append(rounds[round], &subject{kind: suited[at], step: st, known: st.known, account: tr.Cloud})
		}
	}
	tr.subjects = slices.Concat(rounds...)
	if !full && !tr.scenario.whole {
		tr.subjects = tr.subjects[:min(len(tr.subjects), max(quickSample, len(steps)))]
	}
	tr.random.Shuffle(len(tr.subjects), func(i, j int) { tr.subjects[i], tr.subjects[j] = tr.subjects[j], tr.subjects[i] })
	for i, s := range tr.subjects {
		s.label, s.field, s.value = fmt.Sprintf("%s-%03d", tr.Namespace, i), s.kind.field, firstValue
	}
}

// apply makes a managed resource that asks for the subject's object.
func (tr *trial) apply(s *subject, name string) *harness.Object {
	arguments, annotations := "name: "+s.label, ""
	if !s.kind.stateOnly {
		arguments += fmt.Sprintf(", %s: %s", s.field.manifest, s.value)
	}
	if s.kind.name == "Bucket" {
		// On a busy machine a call is held for longer than the bucket's own minute, which would be a second fault.
		arguments += ", timeouts: " + cmp.Or(tr.scenario.timeouts, "{create: 1h, update: 1h, delete: 1h}")
	}
	if s.kind.holds {
		annotations = "planewright.io/on-create-error: hold"
	}
	scope := tr.Scope
	if tr.random.IntN(2) == 0 {
		scope = scope.AtClusterScope()
	}
	return scope.Apply(fmt.Sprintf("{kind: %s, metadata: {name: %s, annotations: {%s}}, spec: {forProvider: {%s}}}", s.kind.name, name, annotations, arguments))
}

// begin starts each subject's operation, with its trap set.
func (tr *trial) begin() {
	existing := slices.DeleteFunc(slices.Clone(tr.subjects), func(s *subject) bool { return s.step.op == create })
	for _, s := range existing {
		s.Object = tr.apply(s, s.label)
	}
	for _, s := range existing {
		s.WaitReady()
	}
	for _, s := range tr.subjects {
		switch s.trap = s.step.arm(tr, s); s.step.op {
		case create:
			s.Object = tr.apply(s, s.label)
		case update:
			s.edit(s.field, secondValue)
		case replace:
			s.replace()
		default:
			s.remove()
		}
	}
}

func (tr *trial) awaitTraps() {
	for _, s := range tr.subjects {
		select {
		case <-s.trap.Reached():
		case <-time.After(harness.Patience):
			tr.T.Fatalf("%s never came to its step\n%s", s, s.Describe())
		}
	}
}

// catch returns when a subject of each kind is at each of the steps.
func (tr *trial) catch(steps ...step) {
	tr.cast(steps...)
	tr.begin()
	tr.awaitTraps()
}

// release lets every operation go on.
func (tr *trial) release() {
	for _, s := range tr.subjects {
		s.trap.Release()
	}
}

// drop cuts every caught call off from its caller.
func (tr *trial) drop() {
	for _, s := range tr.subjects {
		if s.step.lands {
			s.trap.Release()
		} else {
			s.trap.Drop()
		}
	}
}

// stop ends the provider while its operations stay caught.
func (tr *trial) stop(signal syscall.Signal) {
	pod := tr.Provider.Pod()
	pod.Signal(signal)
	tr.Await("the provider to end", pod.Done())
	tr.drop()
}

func (tr *trial) start() { tr.Provider.Start(tr.T) }

// drain lets the operations finish once a pod has begun to shut down, and requires a clean exit.
func (tr *trial) drain(pod *harness.Pod) {
	pod.Signal(syscall.SIGTERM)
	tr.WaitFor("the shutdown to begin", func() bool { return strings.Contains(pod.Log(), "Shutdown signal received") })
	time.Sleep(time.Second)
	tr.release()
	tr.Await("the provider to end", pod.Done())
	testbed.Must(tr.T, pod.Wait())
}

// setKnown overrides what the steps say of whether a create is in doubt.
func (tr *trial) setKnown(known bool) {
	for _, s := range tr.subjects {
		s.known = known
	}
}

// damageRecords deletes some records and garbles the others.
func (tr *trial) damageRecords() {
	for _, record := range tr.Records() {
		if tr.random.IntN(2) == 0 {
			testbed.Must(tr.T, tr.Client.Delete(tr.T.Context(), &record))
			continue
		}
		stored := record.Data[harness.RecordKey]
		record.Data[harness.RecordKey] = stored[:tr.random.IntN(len(stored))]
		testbed.Must(tr.T, tr.Client.Update(tr.T.Context(), &record))
	}
}

// eraseTraces removes all that recovery goes by.
func (tr *trial) eraseTraces() {
	for _, kind := range []client.Object{&corev1.Secret{}, &coordinationv1.Lease{}} {
		testbed.Must(tr.T, tr.Client.DeleteAllOf(tr.T.Context(), kind, client.InNamespace(tr.Provider.Namespace)))
	}
	for _, s := range tr.subjects {
		s.Patch("{metadata: {annotations: null}}")
	}
}

// requireTidy runs once every subject is gone.
func (tr *trial) requireTidy() {
	if tr.T.Failed() || tr.scenario.untidy {
		return
	}
	for _, record := range tr.Records() {
		tr.T.Errorf("the record %s is left", record.Name)
	}
	var leases coordinationv1.LeaseList
	testbed.Must(tr.T, tr.Client.List(tr.T.Context(), &leases, client.InNamespace(tr.Provider.Namespace)))
	for _, lease := range leases.Items {
		if strings.HasPrefix(lease.Name, "claim-") {
			tr.T.Errorf("the claim of %v is left", lease.Annotations)
		}
	}
}
