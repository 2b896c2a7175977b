package store

import (
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/record"
)

func managing(key string) record.Record {
	return record.Record{UID: "uid", SeenUnder: "home", Title: ownership.Title{
		By: ownership.Created, Managing: true, Object: ownership.Object{Key: key, ID: "id", Scope: map[string]string{"region": "north"}},
	}}
}

func (c *cluster) holders(key string) (resources []string) {
	c.t.Helper()
	holders, err := c.slot("asking").Holders(c.t.Context(), key)
	must(c.t, err)
	for _, holder := range holders {
		_, name := ResourceOf(holder.Resource)
		resources = append(resources, name.String())
	}
	return resources
}

func TestHoldersAreTheOthersThatManageAnObjectOfTheKey(t *testing.T) {
	c, observing := newCluster(t), managing("key")
	observing.Entitle(observing.Title.Lapsed())
	for name, r := range map[string]record.Record{"a": managing("key"), "b": managing("key"), "asking": managing("key"), "other": managing("another"), "observer": observing} {
		c.saved(name, r)
	}
	equal(t, "the holders", c.holders("key"), []string{"team/a", "team/b"})

	c.saved("b", observing)
	holders, err := c.slot("asking").Holders(t.Context(), "key")
	must(t, err)
	want := ownership.Holder{Title: managing("key").Title, UID: "uid", Under: "home", Resource: "Bucket.example.org/team/a"}
	want.ID = ""
	equal(t, "the one that is left", holders, []ownership.Holder{want})
}

func TestADeclarationLeavesTheRecordsPlaceFreeAndGoesWithIt(t *testing.T) {
	c := newCluster(t)
	s := c.slot("a")
	for _, key := range []string{"first", "second", "second"} {
		must(t, s.Declare(t.Context(), managing(key)))
	}
	equal(t, "the holders of each key", [][]string{c.holders("first"), c.holders("second")}, [][]string{nil, {"team/a"}})
	equal(t, "the record's Secret", c.secret(s.key()).ResourceVersion, "")
	must(t, s.Delete(t.Context()))
	equal(t, "what is left", c.secret(client.ObjectKey{Namespace: "records", Name: s.Name() + "-interim"}).ResourceVersion, "")
}
