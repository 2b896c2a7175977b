// Package tfstate reads a state file of Terraform or OpenTofu, or the output of their show -json.
// No error quotes the state, which holds secrets.
package tfstate

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/planewright/planewright/pkg/internal/lifecycle"
)

// Instance is one object of a state.
type Instance struct {
	Address
	// Alias is that of its provider configuration. The output of show has none.
	Alias string
	// Deposed is the key of an old object that a replacement has yet to delete.
	Deposed         string
	IsData, Tainted bool
	// State has no value if it is in the flat form from before Terraform 0.12.
	State lifecycle.Stored
	// Untyped is set if its dynamic values lack their types, as in the output of show.
	Untyped bool
	// Sensitive has the paths that Terraform hides, which includes whatever a secret went into.
	Sensitive []Path
	// Dependencies has the Block of each resource that its configuration refers to, directly or through others.
	Dependencies []string
}

// Path is a path inside a value. Each step is a name, a key or an index, as text.
type Path []string

type document struct {
	Version   *int            `json:"version"`
	Resources []fileResource  `json:"resources"`
	Encrypted json.RawMessage `json:"encrypted_data"`

	FormatVersion string          `json:"format_version"`
	PlannedValues json.RawMessage `json:"planned_values"`
	Schemas       json.RawMessage `json:"provider_schemas"`
	Values        struct {
		Root shownModule `json:"root_module"`
	} `json:"values"`

	Backend json.RawMessage `json:"backend"`
	SOPS    json.RawMessage `json:"sops"`
}

const fileVersion = 4

var errNoState = errors.New("this is neither a state file nor the output of show -json")

// Parse returns all the instances, in the order of the state.
func Parse(text []byte) ([]Instance, error) {
	var d document
	err := json.Unmarshal(text, &d)
	syntax, isBroken := errors.AsType[*json.SyntaxError](err)
	switch trimmed := bytes.TrimSpace(text); {
	case len(trimmed) == 0:
		return nil, errors.New("it is empty")
	case trimmed[0] != '{':
		return nil, fmt.Errorf("%w: it does not begin as a JSON object. If it is compressed, encrypted or a plan, give the output of `terraform state pull`", errNoState)
	case isBroken && strings.Contains(syntax.Error(), "unexpected end"):
		return nil, errors.New("it is truncated: the JSON ends too early")
	case isBroken:
		return nil, fmt.Errorf("it is not valid JSON, at line %d", 1+bytes.Count(text[:syntax.Offset], []byte("\n")))
	case d.Encrypted != nil || d.SOPS != nil:
		return nil, errors.New("it is encrypted. Pipe the output of `tofu show -json` to --state -")
	case d.PlannedValues != nil:
		return nil, errors.New("it is a plan, not a state. Run show -json without a plan file")
	case d.Backend != nil:
		return nil, errors.New("it only says where the state is kept. Give the output of `terraform state pull`")
	case d.Version != nil && *d.Version != fileVersion && *d.Version != 0:
		return nil, fmt.Errorf("it has version %d, and only version %d can be read, which Terraform writes since 0.12", *d.Version, fileVersion)
	case d.FormatVersion != "" && !strings.HasPrefix(d.FormatVersion, "0.") && !strings.HasPrefix(d.FormatVersion, "1."):
		return nil, fmt.Errorf("it has the format %q, and only 1.x can be read", d.FormatVersion)
	case err != nil || d.Schemas != nil:
		return nil, errNoState
	case d.Version != nil && *d.Version == fileVersion:
		return fromFile(d.Resources)
	case d.FormatVersion != "":
		return d.Values.Root.instances(nil)
	default:
		return nil, errNoState
	}
}
