package host

import (
	"testing"

	authorizationv1 "k8s.io/api/authorization/v1"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/internal/testbed"
)

func TestWhichRightsOutlastAnUpgrade(t *testing.T) {
	const (
		crossplanes = `{apiGroups: ["", coordination.k8s.io], resources: [secrets, configmaps, events, leases], verbs: ["*"]},`
		secrets     = `{apiGroups: [""], resources: [secrets], verbs: [get, create, update]},`
		leases      = `{apiGroups: [coordination.k8s.io], resources: [leases], verbs: ["*"]},`
	)
	for name, c := range map[string]struct {
		rules string
		want  bool
	}{
		"Crossplane's alone":      {crossplanes, false},
		"those of two revisions":  {crossplanes + crossplanes, false},
		"a standing role":         {crossplanes + secrets + leases, true},
		"an administrator's":      {crossplanes + `{apiGroups: ["*"], resources: ["*"], verbs: ["*"]}`, true},
		"no leases":               {crossplanes + secrets, false},
		"Secrets only to read":    {crossplanes + leases + `{apiGroups: [""], resources: [secrets], verbs: [get, list]}`, false},
		"only one Secret":         {crossplanes + leases + `{apiGroups: [""], resources: [secrets], resourceNames: [a], verbs: ["*"]}`, false},
		"another group's secrets": {crossplanes + leases + `{apiGroups: [vault.example.org], resources: [secrets], verbs: ["*"]}`, false},
	} {
		var rules []authorizationv1.ResourceRule
		testbed.Must(t, yaml.UnmarshalStrict([]byte("["+c.rules+"]"), &rules))
		if got := outlastUpgrade(rules); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
