package lifecycle_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/internal/sandbox"
	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/sandbox/forms"
	"github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/merge"
	"github.com/planewright/planewright/pkg/plugin"
	"github.com/planewright/planewright/pkg/schema"
)

// side is one of the two drivers, with a cloud and a provider binary of its own.
type side struct {
	tap
	t     *testing.T
	typ   string
	cloud *cloud.Cloud
}

func newSide(t *testing.T, protocol int, typ string, s *schema.Resource) side {
	c := cloud.Start()
	t.Cleanup(c.Close)
	return side{tap: newTap(t, protocol, s), t: t, typ: typ, cloud: c}
}

func (s side) account() cloud.Account { return s.cloud.Account("tester") }

// outcome is what a step left.
type outcome struct {
	Failed                   bool
	State, Private, Identity string
	SchemaVersion            int64
	Cloud                    []string
}

func (s side) outcome(failed bool, stored *lifecycle.Stored) outcome {
	o := outcome{Failed: failed}
	if stored != nil {
		o.State, o.Private, o.Identity = canonical(s.t, stored.Value), string(stored.Private), canonical(s.t, stored.Identity)
		o.SchemaVersion = stored.SchemaVersion
	}
	for _, object := range s.account().Objects("") {
		o.Cloud = append(o.Cloud, object.ID+object.Fields.JSON())
	}
	return o
}

type cliSide struct {
	side
	program, dir string
}

func (s cliSide) run(st step) (o outcome, output string) {
	t := s.t
	module := map[string]any{
		"terraform": map[string]any{"required_providers": map[string]any{"sandbox": map[string]any{"source": sandbox.Address}}},
		"provider":  map[string]any{"sandbox": map[string]any{"endpoint": s.cloud.URL, "token": "tester"}},
	}
	if st.config != "" {
		var body map[string]json.RawMessage
		testbed.Must(t, json.Unmarshal([]byte(strings.ReplaceAll(st.config, "'", `"`)), &body))
		if st.ignore != nil {
			body["lifecycle"] = marshal(t, map[string]any{"ignore_changes": st.ignore})
		}
		module["resource"] = map[string]any{s.typ: map[string]any{"it": body}}
	}
	if st.importID != "" {
		module["import"] = []any{map[string]any{"to": s.typ + ".it", "id": st.importID}}
	}
	settings := fmt.Sprintf("provider_installation {\n dev_overrides {\n %q = %q\n }\n}\n", sandbox.Address, filepath.Dir(s.binary))
	testbed.Must(t, os.WriteFile(filepath.Join(s.dir, "settings.tfrc"), []byte(settings), 0o600))
	testbed.Must(t, os.WriteFile(filepath.Join(s.dir, "main.tf.json"), marshal(t, module), 0o600))

	cmd := exec.Command(s.program, "apply", "-auto-approve", "-no-color")
	cmd.Dir, cmd.Env = s.dir, append(append(os.Environ(), testbed.TerraformEnv()...), "TF_CLI_CONFIG_FILE=settings.tfrc")
	printed, err := cmd.CombinedOutput()
	return s.outcome(err != nil, s.stored()), string(printed)
}

func (s cliSide) stored() *lifecycle.Stored {
	var file struct {
		Resources []struct {
			Instances []struct {
				SchemaVersion        int64 `json:"schema_version"`
				Attributes, Identity json.RawMessage
				Private              []byte
			}
		}
	}
	text, err := os.ReadFile(filepath.Join(s.dir, "terraform.tfstate"))
	if os.IsNotExist(err) {
		return nil
	}
	testbed.Must(s.t, err)
	testbed.Must(s.t, json.Unmarshal(text, &file))
	for _, resource := range file.Resources {
		for _, it := range resource.Instances {
			return &lifecycle.Stored{Value: it.Attributes, SchemaVersion: it.SchemaVersion, Private: it.Private, Identity: it.Identity}
		}
	}
	return nil
}

func marshal(t *testing.T, v any) []byte {
	text, err := json.Marshal(v)
	testbed.Must(t, err)
	return text
}

// ourSide keeps only the stored form between steps, as the CLI does.
type ourSide struct {
	side
	resource lifecycle.Resource
	stored   *lifecycle.Stored
}

func newOurSide(s side, types *schema.Provider) *ourSide {
	p, err := plugin.Binary(s.binary)(s.t.Context())
	testbed.Must(s.t, err)
	s.t.Cleanup(p.Close)
	_, err = p.Configure(s.t.Context(), types.Config.Type(), forms.Login(s.cloud, "tester"))
	testbed.Must(s.t, err)
	return &ourSide{side: s, resource: lifecycle.Resource{Provider: p, Type: s.typ, Schema: s.schema}}
}

func (s *ourSide) run(st step) (outcome, error) {
	current, err := s.resource.Load(s.t.Context(), s.stored)
	testbed.Must(s.t, err)
	if st.importID != "" {
		current, err = s.resource.Import(s.t.Context(), lifecycle.Target{ID: st.importID})
	} else {
		current, err = s.resource.Refresh(s.t.Context(), current)
	}
	testbed.Must(s.t, err)
	current, failure := s.converge(current, st)
	s.stored, err = lifecycle.Store(s.schema, current)
	testbed.Must(s.t, err)
	return s.outcome(failure != nil, s.stored), failure
}

func (s *ourSide) converge(current lifecycle.State, st step) (lifecycle.State, error) {
	ctx := s.t.Context()
	if st.config == "" {
		return s.resource.Delete(ctx, current)
	}
	desired := lifecycle.Desired{Config: schematest.Value(s.t, s.schema.Body, st.config)}
	if st.ignore != nil {
		desired.Ignore = merge.NewPaths(ignoredPaths(st.ignore)).Copy
	}
	if err := s.resource.Validate(ctx, desired.Config); err != nil {
		return current, err
	}
	plan, err := s.resource.Plan(ctx, current, desired)
	switch {
	case err != nil:
		return current, err
	case plan.Action != lifecycle.Replace:
		return s.resource.Apply(ctx, plan)
	}
	if current, err = s.resource.Delete(ctx, current); err != nil {
		return current, err
	}
	return s.converge(current, st)
}

// ignoredPaths reads name and name["key"].
func ignoredPaths(texts []string) []cty.Path {
	var paths []cty.Path
	for _, text := range texts {
		name, key, hasKey := strings.Cut(strings.TrimSuffix(text, `"]`), `["`)
		path := cty.GetAttrPath(name)
		if hasKey {
			path = path.IndexString(key)
		}
		paths = append(paths, path)
	}
	return paths
}
