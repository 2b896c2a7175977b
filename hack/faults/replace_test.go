package faults

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"syscall"

	"github.com/planewright/planewright/internal/sandbox/cloud"
)

// replace is a replacement that creates first: a create, and then the delete of the old object.
const replace cloud.Op = "replace"

// successor ends the name of a replacement's new object.
const successor = "-next"

// replaceable has a kind for each way in which the new object is found again, or is not.
var replaceable = []kind{
	allKinds[0], allKinds[1],
	{name: "Image", claims: true, unique: true, field: description},
	{name: "Flag", unique: true, blind: true, field: field{"value", "value"}},
}

func replaceSteps() []step {
	has := func(record []byte, text string) bool { return bytes.Contains(record, []byte(text)) }
	theSuccessor := recordThat("the new object's state", func(r []byte) bool { return has(r, `"retired":`) && !has(r, `"intent":`) })
	theEnd := recordThat("the old object's removal from the record", func(r []byte) bool { return has(r, successor) && !has(r, `"retired":`) })
	steps := slices.Concat([]step{
		claimed,
		before(create, theAnnouncement).certain(), after(create, theAnnouncement),
		before(create, theIntent), after(create, theIntent),
		before(create, theSuccessor), after(create, theSuccessor).certain(),
		before(create, theName).certain(), after(create, theName).certain(),
		before(remove, theEnd), after(remove, theEnd),
	}, cloudSteps(create, remove))
	for i := range steps {
		steps[i].name, steps[i].op = fmt.Sprintf("its %s, %s", steps[i].op, steps[i].name), replace
	}
	return steps
}

func replacedWithoutRecord(tr *trial) {
	tr.catch(replaceSteps()...)
	tr.stop(syscall.SIGKILL)
	tr.damageRecords()
	tr.setKnown(false)
	tr.start()
}

// replace renames the object. A network needs other addresses too, since its name can change in place.
func (s *subject) replace() {
	s.old, s.value = &s.objects()[0], secondValue
	arguments := fmt.Sprintf("name: %s, %s: %s", s.label+successor, s.field.manifest, s.value)
	if s.kind.name == "Network" {
		arguments += ", cidr: other"
	}
	s.Patch(`{metadata: {annotations: {planewright.io/allow-replace: "true", planewright.io/replace-order: create-first}}, spec: {forProvider: {` + arguments + `}}}`)
}

// oldObject reports whether the replaced object still exists, and whether the status has ever named it as a possible leak.
func (s *subject) oldObject() (exists, named bool) {
	if s.old == nil {
		return false, false
	}
	_, exists = s.account.Get(s.old.Type, s.old.ID)
	s.oldIsNamed = s.oldIsNamed || strings.Contains(s.Condition("PossibleLeaks").Message, `"`+s.old.ID+`"`)
	return exists, s.oldIsNamed
}
