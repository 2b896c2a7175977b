package tfstate

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"github.com/planewright/planewright/pkg/internal/lifecycle"
)

type shownModule struct {
	Address   string          `json:"address"`
	Resources []shownResource `json:"resources"`
	Children  []shownModule   `json:"child_modules"`
}

type shownResource struct {
	Mode            string          `json:"mode"`
	Type            string          `json:"type"`
	Name            string          `json:"name"`
	Key             json.RawMessage `json:"index"`
	Tainted         bool            `json:"tainted"`
	Deposed         string          `json:"deposed_key"`
	SchemaVersion   int64           `json:"schema_version"`
	Values          json.RawMessage `json:"values"`
	Identity        json.RawMessage `json:"identity"`
	IdentityVersion int64           `json:"identity_schema_version"`
	// Sensitive has the form of Values, with true for what is hidden.
	Sensitive any      `json:"sensitive_values"`
	DependsOn []string `json:"depends_on"`
}

func (m shownModule) instances(all []Instance) (_ []Instance, err error) {
	for _, r := range m.Resources {
		address, err := newAddress(m.Address, r.Type, r.Name, r.Key)
		if err != nil {
			return nil, err
		}
		all = append(all, Instance{
			Address: address, Deposed: r.Deposed, IsData: r.Mode == "data", Tainted: r.Tainted, Dependencies: r.DependsOn, Untyped: true, Sensitive: marked(r.Sensitive, nil),
			State: lifecycle.Stored{Value: given(r.Values), SchemaVersion: r.SchemaVersion, Identity: given(r.Identity), IdentityVersion: r.IdentityVersion},
		})
	}
	for _, child := range m.Children {
		if all, err = child.instances(all); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func marked(marks any, at Path) (paths []Path) {
	switch marks := marks.(type) {
	case bool:
		if marks {
			return []Path{at}
		}
	case []any:
		for i, item := range marks {
			paths = append(paths, marked(item, append(slices.Clip(at), strconv.Itoa(i)))...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(marks)) {
			paths = append(paths, marked(marks[key], append(slices.Clip(at), key))...)
		}
	}
	return paths
}
