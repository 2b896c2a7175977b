package store

import (
	"testing"

	"github.com/planewright/planewright/pkg/internal/record"
)

func TestReferrersAreTheOthersWhoseRecordsUseTheResource(t *testing.T) {
	c := newCluster(t)
	const prefix = "Bucket.example.org/team/"
	using := func(target, value string) record.Record {
		return record.Record{Uses: record.Uses{prefix + target: {value}}}
	}
	c.saved("stored", using("target", "1"))
	c.saved("target", using("target", "2"))
	c.saved("other", using("stored", "3"))
	must(t, c.slot("restored").Declare(t.Context(), using("target", "4")))

	referrers, err := c.slot("target").Referrers(t.Context())
	must(t, err)
	equal(t, "the referrers", referrers, record.Uses{prefix + "stored": {"1"}, prefix + "restored": {"4"}})
	for name, want := range map[string]record.Uses{"other": using("stored", "3").Uses, "restored": using("target", "4").Uses, "absent": nil} {
		uses, err := c.slot(name).Uses(t.Context())
		must(t, err)
		equal(t, "the uses of "+name, uses, want)
	}
}
