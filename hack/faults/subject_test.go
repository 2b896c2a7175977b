package faults

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed/harness"
)

const (
	externalName = "crossplane.io/external-name"
	retryCreate  = "planewright.io/retry-create"
)

// kind is a kind of the sandbox provider, and how it is recovered.
type kind struct {
	name string
	// claims is set where the object is looked for by name, and unique where the cloud allows one of that name.
	claims, unique bool
	// adopts is set where the author opted in to taking what a lookup finds.
	adopts           bool
	stateOnly, blind bool
	// holds asks for a person after an error too.
	holds bool
	// field can be updated in place.
	field field
}

// field is an argument's name in a manifest and in the cloud.
type field struct{ manifest, cloud string }

var (
	description = field{"description", "description"}

	// The quick run has the first five.
	allKinds = []kind{
		{name: "Bucket", claims: true, unique: true, field: description},
		{name: "Network", field: field{"logBucket", "log_bucket"}},
		{name: "Nonce", stateOnly: true},
		{name: "Server", blind: true, field: description},
		{name: "Database", blind: true, holds: true, field: description},
		{name: "Topic", claims: true, unique: true, field: description},
		{name: "Image", claims: true, unique: true, field: description},
		{name: "Volume", claims: true, field: description},
		{name: "Gateway", claims: true, adopts: true, field: description},
	}
)

func kinds(op cloud.Op) []kind {
	if op == replace {
		return replaceable
	} else if full {
		return allKinds
	}
	return allKinds[:5]
}

func (k kind) terraformType() string { return "sandbox_" + strings.ToLower(k.name) }

// subject is a managed resource whose operation is interrupted.
type subject struct {
	*harness.Object
	kind    kind
	step    step
	trap    trap
	account cloud.Account
	// label is the name of the managed resource and, at first, of its object.
	label string

	// What is wanted of it.
	field   field
	value   string
	deleted bool

	// known is set when the outcome of its create is never in doubt, so that it takes one create and no person.
	known bool
	// spared is set when the fault came before or after its operation.
	spared bool
	// stranger is an object of the same name that was there before.
	stranger *cloud.Object
	// old is the object that a replacement is to delete.
	old        *cloud.Object
	oldIsNamed bool
	// lostItsValue is set if a secret that lives only in state was made, and is gone with the record.
	lostItsValue bool
}

func (s *subject) String() string {
	return fmt.Sprintf("%s %s (%s, %s)", s.kind.name, s.label, s.step.op, s.step.name)
}

// match picks the subject's calls of an operation.
func (s *subject) match(op cloud.Op) cloud.Match {
	if s.kind.stateOnly && op == create {
		op = cloud.Draw
	}
	name := s.label
	if s.step.op == replace && op == create {
		name += successor
	}
	return cloud.Match{Op: op, Type: s.kind.terraformType(), Name: name}
}

// objects lists all that was ever created for the subject, and still exists, but for a replaced object.
func (s *subject) objects() []cloud.Object {
	return slices.DeleteFunc(s.account.Objects(s.kind.terraformType()), func(o cloud.Object) bool {
		return !strings.HasPrefix(o.Name(), s.label) || (s.stranger != nil && o.Serial == s.stranger.Serial) || (s.old != nil && o.Serial == s.old.Serial)
	})
}

func (s *subject) edit(f field, value string) {
	s.field, s.value = f, value
	s.Patch(fmt.Sprintf("{spec: {forProvider: {%s: %s}}}", f.manifest, value))
}

func (s *subject) remove() {
	if s.deleted = true; s.Exists() {
		s.Delete()
	}
}

// posture is where a subject has come to.
type posture int

const (
	moving posture = iota
	// done means Ready and as specified, or gone.
	done
	// asking means that its condition gives the ways out.
	asking
	// inConflict means that it refuses an object that is not its own.
	inConflict
)

func (s *subject) posture() posture {
	problem := s.Condition("Synced").Message
	switch {
	case strings.Contains(problem, retryCreate) && (strings.Contains(problem, externalName) || s.kind.stateOnly):
		return asking
	case s.deleted && s.Exists():
		return moving
	case s.deleted:
		return done
	case strings.Contains(problem, "exists already"):
		return inConflict
	case s.IsReady() && s.converged():
		return done
	default:
		return moving
	}
}

func (s *subject) converged() bool {
	if s.kind.stateOnly {
		return true
	}
	if exists, named := s.oldObject(); exists && !named {
		return false
	}
	object, _ := s.account.Get(s.kind.terraformType(), s.ExternalName())
	return object.Fields.String(s.field.cloud) == s.value && s.Field("status.atProvider."+s.field.manifest) == s.value
}

// answer does what the condition asks of a person, who looks in the cloud.
func (s *subject) answer() {
	if objects := s.objects(); len(objects) > 0 {
		s.Annotate(externalName, objects[len(objects)-1].ID)
	} else {
		s.Annotate(retryCreate, "true")
	}
}

var leakCount = regexp.MustCompile(`^(A|\d+) failed create`)

// possibleLeaks is how many the status owns up to.
func (s *subject) possibleLeaks() (n int) {
	if found := leakCount.FindStringSubmatch(s.Condition("PossibleLeaks").Message); found != nil {
		n, _ = strconv.Atoi(strings.Replace(found[1], "A", "1", 1)) // they are digits
	}
	return n
}
