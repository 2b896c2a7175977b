package harness

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/internal/testbed"
)

// Outcome is how a subcommand ended.
type Outcome struct {
	Stdout, Stderr string
	Code           int
}

func (o Outcome) String() string {
	return fmt.Sprintf("exit code %d\n%s%s", o.Code, o.Stdout, o.Stderr)
}

// Command returns a subcommand of the provider, with the rights that docs/plan.md gives it and the scope's namespace as its default.
func (s *Scope) Command(subcommand string, args ...string) *exec.Cmd {
	s.T.Helper()
	p := s.Provider
	kubeconfig := once(s.T, "reader of "+p.Namespace, p.addReader)
	shared := slices.DeleteFunc(slices.Clone(p.options.Flags), func(flag string) bool {
		return !strings.HasPrefix(flag, "--plugin=") && !strings.HasPrefix(flag, "--settling-period=")
	})
	args = slices.Concat([]string{subcommand, "--record-namespace=" + p.Namespace, "--namespace=" + s.Namespace}, shared, args)
	// The sockets of plugins need a short path.
	home, err := os.MkdirTemp("", "command")
	testbed.Must(s.T, err)
	s.T.Cleanup(func() { _ = os.RemoveAll(home) })
	cmd := exec.Command(p.Binaries[0], args...)
	cmd.Env = append([]string{"KUBECONFIG=" + kubeconfig, "HOME=" + home, "TMPDIR=" + home, "AWS_EC2_METADATA_DISABLED=true"}, slices.Concat(p.EnvOf(0), p.options.Env)...)
	return cmd
}

// Finish runs a command to its end.
func (s *Scope) Finish(cmd *exec.Cmd) Outcome {
	s.T.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		s.T.Fatal(err)
	}
	return Outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

var documentedRole = regexp.MustCompile("(?s)```yaml\n(apiVersion: rbac[^`]*?kind: ClusterRole\n[^`]*?)(?:---|```)")

// addReader returns the kubeconfig of a user with the documented role, and with what Crossplane puts in crossplane-view.
func (p *Provider) addReader() (string, error) {
	page, err := os.ReadFile(filepath.Join(testbed.Root(), "docs", "plan.md"))
	match := documentedRole.FindSubmatch(page)
	if match == nil {
		return "", errors.Join(err, errors.New("docs/plan.md has no ClusterRole"))
	}
	role, name := &rbacv1.ClusterRole{}, "reader-"+p.Namespace
	if err := yaml.UnmarshalStrict(match[1], role); err != nil {
		return "", err
	}
	role.ObjectMeta = metav1.ObjectMeta{Name: name}
	for _, crd := range p.CRDs {
		role.Rules = append(role.Rules, rbacv1.PolicyRule{APIGroups: []string{crd.Spec.Group}, Resources: []string{crd.Spec.Names.Plural}, Verbs: []string{"get", "list", "watch"}})
	}
	user, err := p.Cluster.User(name)
	if err := errors.Join(err, p.Cluster.bindRole(role)); err != nil {
		return "", err
	}
	reader, err := client.New(user, client.Options{})
	if err != nil || !eventually(func() bool {
		err = reader.List(context.Background(), &corev1.SecretList{}, client.InNamespace(p.Namespace))
		return err == nil
	}) {
		return "", err
	}
	file := filepath.Join(p.dir, "reader")
	return file, clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"test": {Server: user.Host, CertificateAuthorityData: user.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"test": {ClientCertificateData: user.CertData, ClientKeyData: user.KeyData}},
		Contexts:       map[string]*clientcmdapi.Context{"test": {Cluster: "test", AuthInfo: "test"}},
		CurrentContext: "test",
	}, file)
}

// Plan is what `provider plan -o json` has printed.
type Plan struct {
	Outcome
	Changes []PlannedChange
	Errors  []struct {
		File, Resource, Message string
		Line                    int
	}
	Warnings   []string
	PassedOver int
}

// PlannedChange is one resource of a plan.
type PlannedChange struct {
	APIVersion, Kind, Namespace, Name string
	Action, Held, Cause               string
	Notes                             []string
	Fields                            []PlannedField
}

// PlannedField is the change of one field.
type PlannedField struct {
	Path, Cause       string
	Old, New          json.RawMessage
	ForcesReplacement bool
}

// Plan plans a manifest, which may be short as for Apply.
func (s *Scope) Plan(manifest string, args ...string) Plan {
	s.T.Helper()
	return s.PlanFile(s.File(manifest), args...)
}

// PlanFile plans a file or a folder.
func (s *Scope) PlanFile(path string, args ...string) (p Plan) {
	s.T.Helper()
	p.Outcome = s.Finish(s.Command("plan", append([]string{"-f", path, "-o", "json", "--detailed-exitcode"}, args...)...))
	if err := json.Unmarshal([]byte(p.Stdout), &p); err != nil {
		s.T.Fatalf("the plan is no JSON: %s", p.Outcome)
	}
	return p
}

// Lines has a line for each change but none, such as `update Bucket logs, held: size 1 -> 2 (drift)`. It leaves results out.
func (p Plan) Lines() (lines []string) {
	for _, c := range p.Changes {
		line := c.Action + " " + c.Kind + " " + c.Name
		if c.Held != "" {
			line += ", held"
		}
		var fields []string
		for _, f := range c.Fields {
			if path, isArgument := strings.CutPrefix(f.Path, "spec.forProvider."); isArgument {
				fields = append(fields, fmt.Sprintf("%s %s -> %s%s%s", path, compact(f.Old), compact(f.New),
					map[bool]string{true: " (forces)"}[f.ForcesReplacement], map[bool]string{true: " (" + f.Cause + ")"}[f.Cause != "edit"]))
			}
		}
		if c.Action != "none" {
			lines = append(lines, strings.TrimSuffix(line+": "+strings.Join(fields, ", "), ": "))
		}
	}
	return lines
}

func compact(raw json.RawMessage) string {
	var out bytes.Buffer
	_ = json.Compact(&out, raw) // It has been parsed.
	return out.String()
}

// ApplyFiles applies what an import has written: each file, and each file of a folder.
func (s *Scope) ApplyFiles(paths ...string) (all Objects) {
	s.T.Helper()
	for _, path := range paths {
		files, err := filepath.Glob(filepath.Join(path, "*.yaml"))
		testbed.Must(s.T, err)
		if len(files) == 0 {
			files = []string{path}
		}
		for _, file := range files {
			text, err := os.ReadFile(file)
			testbed.Must(s.T, err)
			all = append(all, s.ApplyAll(string(text))...)
		}
	}
	return all
}
