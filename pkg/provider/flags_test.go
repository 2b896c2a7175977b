package provider

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/internal/host"
	"github.com/planewright/planewright/pkg/kinds"
)

func TestADeploymentOfAnUpjetProviderStillStarts(t *testing.T) {
	t.Setenv("POD_NAMESPACE", "crossplane-system")
	t.Setenv("LEADER_ELECTION", "false")
	f, _, err := parseFlags("acme", strings.Fields(`-d -s 2h --poll 1m --poll-state-metric=9s --max-reconcile-rate=100 --enable-management-policies
		--no-enable-changelogs --enable-secret-cache=false --webhook-port=9443 --metrics-bind-address=:1 --certs-dir=/tls/server`))
	testbed.Must(t, err)
	if !f.Debug || f.Sync != 2*time.Hour || f.Poll != time.Minute || f.MaxReconcileRate != 100 || f.LeaderElection || f.RecordNamespace != "crossplane-system" {
		t.Errorf("got %+v", f)
	}
}

func TestWrongUsageNamesItsCause(t *testing.T) {
	t.Setenv("POD_NAMESPACE", "")
	for args, cause := range map[string]string{
		"":                              "--record-namespace is needed",
		"--record-namespace=a --poll=0": "--poll must be above zero",
		"--record-namespace=a --pol=1m": `did you mean one of "--poll"`,
		"--record-namespace=a":          "--plugin must name its binary",
	} {
		err := Run(t.Context(), Options{Table: kinds.Table{Format: kinds.Format, Name: "acme"}}, strings.Fields(args))
		if !errors.Is(err, host.ErrUsage) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %q", args, err, cause)
		}
	}
}
