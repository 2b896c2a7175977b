package kinds

import (
	"encoding/json"
	"fmt"
	"io/fs"
)

// ConversionPath is where a provider serves the conversion webhook.
const ConversionPath = "/convert"

// History is all the API versions of a kind in each scope, the oldest first.
type History struct {
	Cluster    []APIVersion `json:"cluster,omitempty"`
	Namespaced []APIVersion `json:"namespaced,omitempty"`
}

// APIVersion is what converting an object needs to know of one version.
type APIVersion struct {
	Name string `json:"name"`
	// Views has the layouts of forProvider, initProvider and atProvider, by those names.
	Views map[string]*Layout `json:"views"`
	// Renamed gives the name that a field has in the next version, by its path in a view.
	Renamed map[string]string `json:"renamed,omitempty"`
}

// Layout is the part of a CRD's schema that decides what a value may look like.
type Layout struct {
	// Type is as in OpenAPI. It is empty for a value of any type.
	Type   string             `json:"type,omitempty"`
	Fields map[string]*Layout `json:"fields,omitempty"`
	// Elem is the layout of an array's items or a map's values.
	Elem *Layout `json:"elem,omitempty"`
	// Default is that of a string.
	Default string `json:"default,omitempty"`
}

// History decodes the history of one of the group's kinds.
func (g Group) History(e Entry) (*History, error) {
	var h History
	data, err := fs.ReadFile(g.Files, e.History)
	if err == nil {
		err = json.Unmarshal(data, &h)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the versions of %s: %w", e.Kind, err)
	}
	return &h, nil
}
