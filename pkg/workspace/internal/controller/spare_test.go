package controller

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/workspace/internal/backend"
)

// storedSpare has "old" as the entry that regionEntry names.
const storedSpare = `{"secret=true/team/vars/region":"b2xk"}`

var regionEntry = entry{isSecret: true, object: client.ObjectKey{Namespace: "team", Name: "vars"}, key: "region"}

// spareBeside returns that copy, in a cluster where the Secret has the given entries, or for nil does not exist.
func spareBeside(t *testing.T, live map[string][]byte) *spareEntries {
	t.Helper()
	cluster := backend.Store{Client: fake.NewClientBuilder().Build(), Namespace: "records"}
	if live != nil {
		testbed.Must(t, cluster.Client.Create(t.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "vars"}, Data: live}))
	}
	testbed.Must(t, cluster.File("record-w-inputs", "inputs.json.gz", nil).Write(t.Context(), []byte(storedSpare)))
	return &spareEntries{reader: cluster.Client, file: spareFile(cluster, "record-w"), used: map[string][]byte{}}
}

func TestOnlyADestroyTakesTheCopyOfAnEntryThatIsGone(t *testing.T) {
	for name, c := range map[string]struct {
		live      map[string][]byte
		deleting  bool
		key, want string
	}{
		"the Secret is gone": {nil, true, "region", "old"},
		"the key is gone":    {map[string][]byte{}, true, "region", "old"},
		"it has changed":     {map[string][]byte{"region": []byte("new")}, true, "region", "new"},
		"no destroy":         {nil, false, "region", "the Secret team/vars does not exist"},
		"never copied":       {map[string][]byte{}, true, "zone", `the key "zone" of the Secret team/vars does not exist`},
	} {
		s, e := spareBeside(t, c.live), regionEntry
		s.deleting, e.key = c.deleting, c.key
		got, err := s.read(t.Context(), e)
		if err != nil {
			got = []byte(err.Error())
		}
		if string(got) != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestTheCopyHasOnlyWhatADestroyWouldRead(t *testing.T) {
	for name, c := range map[string]struct {
		reads, mayDestroy bool
		want              string
	}{
		"in use":           {true, true, `{"secret=true/team/vars/region":"bmV3"}`},
		"no longer in use": {false, true, ""},
		"no Delete policy": {true, false, ""},
	} {
		s := spareBeside(t, map[string][]byte{"region": []byte("new"), "unused": []byte("other")})
		s.mayDestroy = c.mayDestroy
		if c.reads {
			_, err := s.read(t.Context(), regionEntry)
			testbed.Must(t, err)
		}
		testbed.Must(t, s.keep(t.Context()))
		if got, err := s.file.Read(t.Context()); err != nil || string(got) != c.want {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
}
