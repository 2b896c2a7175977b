package controller

import (
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

func TestTheNameOfAStateNeverChanges(t *testing.T) {
	for key, want := range map[client.ObjectKey]string{{Namespace: "team", Name: "db"}: "pw0a6bfbf593abbb074110faf2", {Name: "db"}: "pwb084f664be6dc7aaedab8f62"} {
		if got := stateSuffix(key); got != want {
			t.Errorf("%s: got %s", key, got)
		}
	}
}
