package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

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
	text, err := s.withVariables("state_pull").output(ctx, "state", "pull", "-no-color")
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
