package faults

import (
	"bytes"
	"compress/gzip"
	"io"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed/harness"
)

const create, update, remove = cloud.Create, cloud.Update, cloud.Delete

// trap is a rule of the cloud, or a trap of the API server's proxy.
type trap interface {
	Reached() <-chan struct{}
	Release()
	Drop()
}

// step is a moment of an operation at which a subject can be caught.
type step struct {
	op   cloud.Op
	name string
	arm  func(*trial, *subject) trap
	// fits leaves out the kinds that never come to the step. It may be nil.
	fits func(kind) bool
	// lands is set when the call takes effect after its caller has died.
	lands bool
	// known is set when a process that dies here leaves no create in doubt.
	known bool
}

func (s step) suits(k kind) bool {
	return (s.fits == nil || s.fits(k)) && (s.op != update || !k.stateOnly)
}

func (s step) only(fits func(kind) bool) step {
	s.fits = fits
	return s
}

func (s step) certain() step {
	s.known = true
	return s
}

// inCloud makes the subject's next call of the operation meet a fault.
func inCloud(op cloud.Op, name string, f cloud.Fault) step {
	f.Times = 1
	return step{
		op: op, name: name, known: op != create,
		arm:  func(tr *trial, s *subject) trap { return tr.Cloud.Inject(s.match(op), f) },
		fits: func(k kind) bool { return op == create || !k.stateOnly },
	}
}

func afterTheEffect(op cloud.Op) step {
	return inCloud(op, "the cloud's reply is on its way", cloud.Fault{Hold: true, After: true})
}

func cloudSteps(ops ...cloud.Op) (steps []step) {
	for _, op := range ops {
		late := inCloud(op, "the call will reach the cloud late", cloud.Fault{Hold: true})
		late.lands = true
		steps = append(steps, inCloud(op, "the call has not reached the cloud", cloud.Fault{Hold: true}), late, afterTheEffect(op))
	}
	return steps
}

// write picks one of a provider's writes to the API server.
type write struct {
	what string
	is   func(harness.Request) bool
}

func (w write) of(s *subject) func(harness.Request) bool {
	return func(r harness.Request) bool {
		return r.IsWrite() && (strings.Contains(r.Name, s.label) || strings.Contains(r.Body, s.label)) && w.is(r)
	}
}

func before(op cloud.Op, w write) step {
	return step{op: op, name: "before " + w.what, known: op != create, arm: func(tr *trial, s *subject) trap { return tr.Provider.API.HoldRequests(w.of(s)) }}
}

func after(op cloud.Op, w write) step {
	return step{op: op, name: "after " + w.what, known: op != create, arm: func(tr *trial, s *subject) trap { return tr.Provider.API.HoldReplies(w.of(s)) }}
}

func patchOf(what, text string) write {
	return write{what, func(r harness.Request) bool { return r.Verb == "patch" && strings.Contains(r.Body, text) }}
}

func recordOf(what, text string) write {
	return recordThat(what, func(record []byte) bool { return bytes.Contains(record, []byte(text)) })
}

func recordThat(what string, is func(record []byte) bool) write {
	return write{what, func(r harness.Request) bool {
		var secret corev1.Secret
		if _, _, err := scheme.Codecs.UniversalDeserializer().Decode([]byte(r.Body), nil, &secret); err != nil {
			return false
		}
		record, err := gzip.NewReader(bytes.NewReader(secret.Data[harness.RecordKey]))
		if err != nil {
			return false
		}
		plain, err := io.ReadAll(record)
		return err == nil && is(plain)
	}}
}

var (
	theClaim        = write{"the claim", func(r harness.Request) bool { return r.Resource == "leases" }}
	theAnnouncement = patchOf("the announcement", "external-create-pending")
	theIntent       = recordOf("the intent", `"intent":`)
	theRefusal      = recordOf("the refusal", `"refused":true`)
	theResult       = recordOf("the result", `"state":`)
	theName         = patchOf("the external name", externalName)
	theChange       = recordOf("the result", `"`+secondValue+`"`)
	theRemoval      = write{"the record's removal", func(r harness.Request) bool { return r.Verb == "delete" && r.Resource == "secrets" }}
	theRelease      = patchOf("the finalizer's removal", `"finalizers":null`)

	claimed = after(create, theClaim).only(func(k kind) bool { return k.claims }).certain()

	// The writes of a create, in their order. The call to the cloud follows the intent.
	createWrites = []step{
		claimed,
		before(create, theAnnouncement).certain(), after(create, theAnnouncement),
		before(create, theIntent), after(create, theIntent),
		before(create, theResult), after(create, theResult).certain(),
		before(create, theName).certain(), after(create, theName).certain(),
	}
	changeWrites = []step{
		before(update, theChange), after(update, theChange),
		before(remove, theRemoval), after(remove, theRemoval), before(remove, theRelease),
	}

	createSteps = slices.Concat(createWrites, cloudSteps(create))
	changeSteps = slices.Concat(changeWrites, cloudSteps(update, remove))
	everyStep   = slices.Concat(createSteps, changeSteps)
)

// misbehaving has a fault strike each operation before and after its effect.
func misbehaving(f cloud.Fault, ops ...cloud.Op) (steps []step) {
	for _, op := range ops {
		late := f
		late.After = true
		steps = append(steps, inCloud(op, "before the effect", f), inCloud(op, "after the effect", late))
	}
	return steps
}
