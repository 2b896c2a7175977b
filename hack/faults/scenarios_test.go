package faults

import (
	"fmt"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

// scenario is a fault. When run returns, a provider is running and nothing is in its way.
type scenario struct {
	name string
	run  func(*trial)

	flags []string
	form  harness.Form
	// runtimeConfig installs the provider with the manifests of its repo.
	runtimeConfig bool
	// timeouts replaces those of the one kind that has its own.
	timeouts string
	// whole has no sample taken in the quick run, and slow is left out of it.
	whole, slow bool
	// untidy may leave a record or a claim, which holds nothing up.
	untidy bool
}

var (
	hurried = []string{"--shutdown-timeout=5s"}
	elected = []string{"--leader-election=true"}
	allOps  = []cloud.Op{create, update, remove}
)

var scenarios = []scenario{
	{name: "SIGKILL at each step of a create", run: dying(syscall.SIGKILL, createSteps, nil), whole: true},
	{name: "SIGKILL at each step of an update or a delete", run: dying(syscall.SIGKILL, changeSteps, nil)},
	{name: "SIGKILL at each step of a replacement that creates first", run: dying(syscall.SIGKILL, replaceSteps(), nil)},
	{name: "SIGKILL in such a replacement, then the managed resource is deleted", run: dying(syscall.SIGKILL, replaceSteps(), (*subject).remove), untidy: true, slow: true},
	{name: "SIGKILL in such a replacement, then the record is lost or corrupt", run: replacedWithoutRecord, slow: true},
	{name: "SIGKILL at a random moment", run: atRandom(syscall.SIGKILL)},
	{name: "SIGTERM at each step, with time to finish", run: drained},
	{name: "SIGTERM at each step, without time to finish", run: dying(syscall.SIGTERM, everyStep, nil), flags: hurried},
	{name: "SIGTERM at a random moment", run: atRandom(syscall.SIGTERM)},
	{name: "The plugin is killed", run: pluginKilled, form: harness.Binary6},
	{name: "The Terraform provider panics", run: meeting(misbehaving(cloud.Fault{Panic: true}, allOps...))},
	{
		name: "The Terraform provider hangs", run: meeting(misbehaving(cloud.Fault{Hang: true}, allOps...)),
		flags: []string{"--operation-timeout=5s"}, timeouts: "{create: 3s, update: 3s, delete: 3s}",
	},
	{name: "The API server is away when the call returns", run: outage},
	{name: "A write to the API server or its reply is lost", run: lostWrites},
	{name: "A create fails, and returns no ID", run: meeting(misbehaving(cloud.Fault{Error: "slow down"}, create))},
	{name: "A create fails, and returns its ID", run: meeting([]step{
		inCloud(create, "after the effect", cloud.Fault{Error: "slow down", After: true, WithID: true}).only(hasObject).certain(),
	})},
	{name: "Reads miss after a create", run: meeting([]step{inCloud(create, "not visible yet", cloud.Fault{Invisible: settlingPeriod / 3}).only(hasObject)})},
	{name: "SIGKILL, then reads miss", run: readsMissAfterKill},
	{name: "SIGKILL, then the managed resource is deleted", run: dying(syscall.SIGKILL, createSteps, (*subject).remove), untidy: true},
	{name: "SIGKILL, then the managed resource is edited", run: dying(syscall.SIGKILL, cloudSteps(create), rename)},
	{name: "SIGKILL, then the external object is deleted", run: dying(syscall.SIGKILL, everyStep, deleteOutside)},
	{name: "SIGKILL, then the record is lost or corrupt", run: damaged},
	{name: "SIGKILL, with an older object of the same name", run: strangers},
	{name: "SIGKILL, while another resource asks for the name", run: rivals(func(tr *trial) { tr.stop(syscall.SIGKILL); tr.start() })},
	{name: "A stall, while another resource asks for the name", run: rivals(func(tr *trial) { time.Sleep(givenUpOn); tr.release() })},
	{name: "A rollout with leader election", run: rollout, flags: elected},
	{name: "An upgrade, which takes the pod's rights away first", run: upgrade, flags: elected, runtimeConfig: true},
	{name: "SIGKILL of the leader", run: dying(syscall.SIGKILL, cloudSteps(allOps...), nil), flags: elected, slow: true},
	{name: "A second pod starts, without leader election", run: overlap, untidy: true},
	{name: "SIGKILL of one of two pods, without leader election", run: oneOfTwo, untidy: true},
}

func hasObject(k kind) bool { return !k.stateOnly }

// dying stops the provider at the steps. meanwhile may be nil.
func dying(signal syscall.Signal, steps []step, meanwhile func(*subject)) func(*trial) {
	return func(tr *trial) {
		tr.catch(steps...)
		tr.stop(signal)
		for _, s := range tr.subjects {
			if meanwhile != nil {
				meanwhile(s)
			}
		}
		tr.start()
	}
}

// rename changes what the object would be looked for by, where that needs no replacement.
func rename(s *subject) {
	switch {
	case s.kind.unique:
		s.edit(s.field, secondValue)
	case !s.kind.stateOnly:
		s.edit(field{"name", "name"}, s.label+"-renamed")
	}
}

func deleteOutside(s *subject) {
	for _, o := range s.objects() {
		s.account.Remove(o.Type, o.ID)
		s.known = false
	}
}

// meeting is for faults that need no help to strike.
func meeting(steps []step) func(*trial) { return func(tr *trial) { tr.catch(steps...) } }

func drained(tr *trial) {
	tr.catch(everyStep...)
	tr.setKnown(true)
	tr.drain(tr.Provider.Pod())
	tr.start()
}

// signalAtRandom lets each operation go on at a random moment, and signals a pod in
// the midst of that. It spares from the count those that had ended by then.
func (tr *trial) signalAtRandom(pod *harness.Pod, signal syscall.Signal) {
	const window = time.Second
	tr.catch(cloudSteps(allOps...)...)
	tr.setKnown(signal == syscall.SIGTERM)
	moment := window/4 + time.Duration(tr.random.Int64N(int64(window/2)))
	var releases sync.WaitGroup
	for i, s := range tr.subjects {
		delay := time.Duration(tr.random.Int64N(int64(window)))
		if i == 0 {
			delay = window
		}
		s.spared = delay < moment
		releases.Go(func() {
			time.Sleep(delay)
			s.trap.Release()
		})
	}
	time.Sleep(moment)
	pod.Signal(signal)
	releases.Wait()
	tr.Await("the provider to end", pod.Done())
	for _, s := range tr.subjects {
		s.spared = s.spared && s.posture() == done
	}
}

func atRandom(signal syscall.Signal) func(*trial) {
	return func(tr *trial) {
		tr.signalAtRandom(tr.Provider.Pod(), signal)
		tr.start()
	}
}

func pluginKilled(tr *trial) {
	tr.catch(cloudSteps(allOps...)...)
	plugins := tr.Provider.Pod().Plugins(tr.T)
	if len(plugins) != 1 {
		tr.T.Fatalf("the provider has the children %v, want one", plugins)
	}
	testbed.Must(tr.T, syscall.Kill(plugins[0], syscall.SIGKILL))
	tr.WaitFor("the plugin to end", func() bool { return !slices.Contains(tr.Provider.Pod().Plugins(tr.T), plugins[0]) })
	tr.drop()
}

func outage(tr *trial) {
	tr.catch(afterTheEffect(create), afterTheEffect(update), afterTheEffect(remove))
	tr.setKnown(true)
	away := tr.Provider.API.CutOff()
	tr.release()
	time.Sleep(givenUpOn)
	away.Release()
}

func lostWrites(tr *trial) {
	tr.catch(slices.Concat(createWrites, changeWrites)...)
	tr.setKnown(true)
	tr.drop()
}

func readsMissAfterKill(tr *trial) {
	tr.catch(afterTheEffect(create).only(hasObject))
	tr.stop(syscall.SIGKILL)
	reads := tr.Cloud.Inject(cloud.Match{Op: cloud.Read}, cloud.Fault{Miss: true})
	lists := tr.Cloud.Inject(cloud.Match{Op: cloud.List}, cloud.Fault{Miss: true})
	tr.start()
	tr.WaitFor("a look to miss", func() bool { return reads.Hits()+lists.Hits() > 0 })
	time.Sleep(settlingPeriod / 3)
	reads.Release()
	lists.Release()
}

func damaged(tr *trial) {
	tr.catch(everyStep...)
	tr.stop(syscall.SIGKILL)
	tr.damageRecords()
	for _, s := range tr.subjects {
		// Once the object has its name, the annotation stands in for the record.
		s.lostItsValue = s.kind.stateOnly && s.ExternalName() != ""
		s.known = s.known && !s.lostItsValue && (s.step.op != create || s.ExternalName() != "")
	}
	tr.start()
}

func strangers(tr *trial) {
	// The look misses the older object, so that the cloud has to refuse the create.
	missed := after(create, theRefusal).only(func(k kind) bool { return k.unique })
	catchRefusal := missed.arm
	missed.arm = func(tr *trial, s *subject) trap {
		tr.Cloud.Inject(s.match(cloud.Read), cloud.Fault{Miss: true, Times: 1})
		return catchRefusal(tr, s)
	}
	steps := []step{missed, claimed.only(func(k kind) bool { return k.claims && !k.adopts })}
	for _, st := range createSteps[1:] {
		steps = append(steps, st.only(func(k kind) bool { return hasObject(k) && !k.claims }))
	}
	tr.cast(steps...)
	for _, s := range tr.subjects {
		id := ""
		if s.kind.unique {
			id = s.label
		}
		s.stranger = new(tr.Cloud.Put(s.kind.terraformType(), id, cloud.Fields{"name": s.label, s.field.cloud: "theirs"}))
	}
	tr.begin()
	tr.awaitTraps()
	tr.stop(syscall.SIGKILL)
	tr.start()
}

// rivals has a second resource ask for each subject's name. One of the two must
// get the object, and deleting the other must leave it alone.
func rivals(fault func(*trial)) func(*trial) {
	return func(tr *trial) {
		var steps []step
		for _, st := range createSteps {
			steps = append(steps, st.only(func(k kind) bool { return k.claims && !k.adopts }))
		}
		tr.catch(steps...)
		tr.setKnown(false)
		others := make([]subject, len(tr.subjects))
		for i, s := range tr.subjects {
			others[i] = *s
			others[i].Object = tr.apply(s, fmt.Sprintf("%s-rival-%d", tr.Namespace, i))
		}
		for _, other := range others {
			other.WaitFor("the rival to try", func() bool { return other.Condition("Synced").Status != "" })
		}
		fault(tr)
		deadline := time.Now().Add(harness.Patience)
		for i, s := range tr.subjects {
			tr.endRivalry(s, &others[i], deadline)
		}
	}
}

func (tr *trial) endRivalry(winner, loser *subject, deadline time.Time) {
	first, second := await(winner, deadline, moving), await(loser, deadline, moving)
	if second == done {
		winner.Object, loser.Object, first, second = loser.Object, winner.Object, second, first
	}
	if first != done || second == moving || second == done {
		tr.extra.taken++
		tr.T.Errorf("%s: want exactly one owner\n%s%s", winner, winner.Describe(), loser.Describe())
	}
	if loser.remove(); second == asking {
		tr.extra.asked++
		loser.Annotate(retryCreate, "true")
	}
	loser.WaitGone()
	if len(winner.account.Calls(winner.match(remove))) > 0 {
		tr.extra.taken++
		tr.T.Errorf("%s: its rival deleted its object", winner)
	}
}

func rollout(tr *trial) {
	tr.catch(cloudSteps(allOps...)...)
	tr.setKnown(true)
	old := tr.Provider.Pod()
	tr.start()
	tr.drain(old)
}

// upgrade does what Crossplane does to a running provider.
func upgrade(tr *trial) {
	tr.catch(everyStep...)
	tr.setKnown(true)
	tr.Provider.Unbind(tr.T)
	tr.drain(tr.Provider.Pod())
	tr.Provider.Bind(tr.T)
	tr.start()
}

// overlap keeps the creates running for longer than the second pod would wait for a dead one.
func overlap(tr *trial) {
	tr.catch(cloudSteps(create)...)
	tr.setKnown(true)
	tr.start()
	for _, s := range tr.subjects {
		s.WaitCondition("Ready", "False", "Another process")
	}
	time.Sleep(givenUpOn)
	tr.release()
}

func oneOfTwo(tr *trial) {
	first := tr.Provider.Pod()
	tr.start()
	tr.signalAtRandom(first, syscall.SIGKILL)
}
