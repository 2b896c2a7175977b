package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// erroredState is where the CLI leaves a state that its backend would not take.
const erroredState = "errored.tfstate"

// State is what a backend holds.
type State struct {
	// Lineage identifies a state for all its life. It is empty if nothing is stored.
	Lineage string
	Outputs map[string]Output
	// IDs has the ID, if any, of each managed resource, by its address.
	IDs map[string]string
	// Secrets are the texts that are marked as sensitive.
	Secrets []string
}

// Output is one output of the root module.
type Output struct {
	Value     json.RawMessage
	Sensitive bool
}

// Bytes is a string as it is, and any other value as JSON.
func (o Output) Bytes() []byte {
	var text string
	if json.Unmarshal(o.Value, &text) == nil && string(o.Value) != "null" {
		return []byte(text)
	}
	var compact bytes.Buffer
	_ = json.Compact(&compact, o.Value) // It was parsed as JSON.
	return compact.Bytes()
}

// Empty reports whether there is neither a resource nor an output.
func (s State) Empty() bool { return len(s.IDs)+len(s.Outputs) == 0 }

// stateFile is version 4 of the format. Unlike `show`, reading it needs no provider, of any version.
type stateFile struct {
	Lineage   string
	Outputs   map[string]Output
	Resources []struct {
		Module, Mode, Type, Name string
		Instances                []instance
	}
}

type instance struct {
	Key        any `json:"index_key"`
	Deposed    string
	Attributes any
	Sensitive  [][]struct{ Value any } `json:"sensitive_attributes"`
}

// State reads the workspace's state.
func (s Session) State(ctx context.Context) (State, error) {
	text, err := s.output(ctx, "state", "pull", "-no-color")
	if err != nil || len(bytes.TrimSpace(text)) == 0 {
		return State{}, err
	}
	var file stateFile
	if json.Unmarshal(text, &file) != nil {
		// The parser's error may quote the state.
		return State{}, errors.New("the state is not the JSON of a state file")
	}
	state := State{Lineage: file.Lineage, Outputs: file.Outputs, IDs: map[string]string{}}
	for _, output := range file.Outputs {
		var value any
		if output.Sensitive && json.Unmarshal(output.Value, &value) == nil {
			state.Secrets = appendTexts(state.Secrets, value)
		}
	}
	for _, r := range file.Resources {
		for _, in := range r.Instances {
			state.Secrets = append(state.Secrets, in.secrets()...)
			address := strings.TrimPrefix(r.Module+"."+r.Type+"."+r.Name, ".") + in.index()
			if _, known := state.IDs[address]; r.Mode == "managed" && (!known || in.Deposed == "") {
				state.IDs[address] = idOf(in.Attributes)
			}
		}
	}
	return state, nil
}

func (in instance) index() string {
	switch key := in.Key.(type) {
	case string:
		return fmt.Sprintf("[%s]", hclwrite.TokensForValue(cty.StringVal(key)).Bytes())
	case float64:
		return fmt.Sprintf("[%d]", int(key))
	default:
		return ""
	}
}

func (in instance) secrets() (texts []string) {
	for _, steps := range in.Sensitive {
		texts = appendTexts(texts, descend(in.Attributes, steps))
	}
	return texts
}

// descend follows a path. It takes all of a set, whose members have no key.
func descend(value any, steps []struct{ Value any }) any {
	for _, step := range steps {
		key := step.Value
		if typed, isIndex := key.(map[string]any); isIndex {
			key = typed["value"]
		}
		switch in := value.(type) {
		case map[string]any:
			name, _ := key.(string)
			value = in[name]
		case []any:
			at, isNumber := key.(float64)
			if !isNumber || at < 0 || int(at) >= len(in) {
				return in
			}
			value = in[int(at)]
		}
	}
	return value
}

func appendTexts(texts []string, value any) []string {
	switch value := value.(type) {
	case string:
		texts = append(texts, value)
	case []any:
		for _, item := range value {
			texts = appendTexts(texts, item)
		}
	case map[string]any:
		for _, member := range value {
			texts = appendTexts(texts, member)
		}
	}
	return texts
}

// Unsaved returns the file of a state that the backend would not take, if there is one.
func Unsaved(dir string) (file string, exists bool) {
	file = filepath.Join(dir, erroredState)
	_, err := os.Stat(file)
	return file, err == nil
}

// PushUnsaved stores that state. The CLI refuses it if the backend has a newer one.
func (s Session) PushUnsaved(ctx context.Context) error {
	file, _ := Unsaved(s.Dir)
	if err := s.run(ctx, nil, "state", "push", "-no-color", file); err != nil {
		return fmt.Errorf("storing %s, which an apply could not: %w", file, err)
	}
	return os.Remove(file)
}

// LocalState lists the files and folders in which an initialized folder may hold state, relative to it.
func LocalState(dir string) []string {
	var saved struct {
		Backend struct {
			Type   string
			Config struct {
				Path       string
				Workspaces string `json:"workspace_dir"`
			}
		}
	}
	text, _ := os.ReadFile(filepath.Join(dir, ".terraform", "terraform.tfstate")) // Before init there is none.
	if _ = json.Unmarshal(text, &saved); saved.Backend.Type != "local" {
		return []string{erroredState}
	}
	config := saved.Backend.Config
	return []string{erroredState, cmp.Or(config.Path, "terraform.tfstate"), cmp.Or(config.Workspaces, "terraform.tfstate.d")}
}
