package record_test

import (
	"testing"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/internal/record"
)

func TestAQuestionIsStoredByItsName(t *testing.T) {
	for question, stored := range map[record.Question]string{
		record.NoQuestion:            `{"format":1,"uid":"uid"}`,
		record.DidCreateMakeAnObject: `{"format":1,"uid":"uid","question":"create-outcome"}`,
		record.IsObjectGone:          `{"format":1,"uid":"uid","question":"object-gone"}`,
		record.MayValuesBeLost:       `{"format":1,"uid":"uid","question":"values-lost"}`,
		record.MayTakeoverProceed:    `{"format":1,"uid":"uid","question":"takeover"}`,
		record.IsStateGone:           `{"format":1,"uid":"uid","question":"state-gone"}`,
	} {
		r := record.Record{UID: "uid"}
		r.Ask(question)
		plain, err := record.Marshal(r)
		testbed.Must(t, err)
		equal(t, "the JSON", string(plain), stored)
		compressed, err := record.Compress(plain)
		testbed.Must(t, err)
		again, err := record.Decode(compressed)
		testbed.Must(t, err)
		equal(t, "the question", again.Question, question)
	}
}
