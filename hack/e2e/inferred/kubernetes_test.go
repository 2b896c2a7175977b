//go:build full

package inferred

import (
	"os/exec"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

// No controller runs in the test's cluster, so the create waits for its rollout for ever.
func TestAProviderWithNoPresetHasNamesReferencesAndRecovery(t *testing.T) {
	s := inEdition2(t, "kubernetes", harness.Options{Own: true, Flags: []string{"--settling-period=6s"}}, "--include", "^kubernetes_(namespace|deployment)_v1$")
	cluster := s.Provider.Cluster
	s.Configure(map[string]any{"config_path": cluster.Kubeconfig()})
	web := s.ApplyAll(`
{kind: NamespaceV1, metadata: {name: team}, spec: {forProvider: {metadata: {name: $NS-team}}}}
---
kind: DeploymentV1
metadata: {name: web}
spec:
  forProvider:
    metadata: {name: web, namespaceRef: {name: team}}
    spec:
      selector: {matchLabels: {app: web}}
      template: {metadata: {labels: {app: web}}, spec: {container: [{name: web, image: web}]}}
`).Find("DeploymentV1", "web")
	s.WaitFor("the Deployment", func() bool {
		return exec.CommandContext(t.Context(), testbed.Tool(t, "kubectl"), "--kubeconfig", cluster.Kubeconfig(), "get", "deployment", "web", "-n", s.Namespace+"-team").Run() == nil
	})
	s.Provider.Pod().Kill()
	s.Provider.Start(t)
	web.WaitEvent("RecoveredExternalResource", s.Namespace+"-team/web")
	for _, o := range []*harness.Object{web, s.Object("NamespaceV1", "team")} {
		o.Orphan()
	}
}
