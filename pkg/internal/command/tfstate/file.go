package tfstate

import (
	"encoding/json"
	"regexp"

	"github.com/planewright/planewright/pkg/internal/lifecycle"
)

type fileResource struct {
	Module    string         `json:"module"`
	Mode      string         `json:"mode"`
	Type      string         `json:"type"`
	Name      string         `json:"name"`
	Provider  string         `json:"provider"`
	Instances []fileInstance `json:"instances"`
}

type fileInstance struct {
	Key             json.RawMessage `json:"index_key"`
	Status          string          `json:"status"`
	Deposed         string          `json:"deposed"`
	Provider        string          `json:"provider"`
	SchemaVersion   int64           `json:"schema_version"`
	Attributes      json.RawMessage `json:"attributes"`
	Private         []byte          `json:"private"`
	Identity        json.RawMessage `json:"identity"`
	IdentityVersion int64           `json:"identity_schema_version"`
	Sensitive       [][]fileStep    `json:"sensitive_attributes"`
	Dependencies    []string        `json:"dependencies"`
}

// fileStep has a name, or else a typed key, as its value.
type fileStep struct {
	Value json.RawMessage `json:"value"`
}

// alias matches the end of provider["host/namespace/name"].alias, also with the key that OpenTofu may add, and of provider.name.alias.
var alias = regexp.MustCompile(`provider(?:\["[^"]*"\]|\.[^.]+)\.([^.\[]+)(?:\["(.*)"\])?$`)

func fromFile(resources []fileResource) (all []Instance, _ error) {
	for _, r := range resources {
		for _, in := range r.Instances {
			address, err := newAddress(r.Module, r.Type, r.Name, in.Key)
			if err != nil {
				return nil, err
			}
			instance := Instance{
				Address: address, Deposed: in.Deposed, IsData: r.Mode == "data", Tainted: in.Status == "tainted", Dependencies: in.Dependencies,
				State: lifecycle.Stored{Value: given(in.Attributes), SchemaVersion: in.SchemaVersion, Private: in.Private, Identity: given(in.Identity), IdentityVersion: in.IdentityVersion},
			}
			for _, provider := range []string{r.Provider, in.Provider} {
				if match := alias.FindStringSubmatch(provider); match != nil {
					if instance.Alias = match[1]; match[2] != "" {
						instance.Alias += "." + match[2]
					}
				}
			}
			for _, steps := range in.Sensitive {
				instance.Sensitive = append(instance.Sensitive, pathOf(steps))
			}
			all = append(all, instance)
		}
	}
	return all, nil
}

func given(raw json.RawMessage) json.RawMessage {
	if string(raw) == "null" {
		return nil
	}
	return raw
}

func pathOf(steps []fileStep) (path Path) {
	for _, step := range steps {
		var key fileStep
		if json.Unmarshal(step.Value, &key) == nil {
			step = key
		}
		path = append(path, plain(step.Value))
	}
	return path
}

// plain returns a JSON string or number as text.
func plain(raw json.RawMessage) (text string) {
	if json.Unmarshal(raw, &text) != nil {
		return string(raw)
	}
	return text
}
