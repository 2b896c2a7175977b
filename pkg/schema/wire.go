package schema

// These types mirror the output of `terraform providers schema -json`.

type wireFile struct {
	FormatVersion string                  `json:"format_version"`
	Providers     map[string]wireProvider `json:"provider_schemas"`

	// The rest tells Terraform's other JSON files from a schema.
	PlannedValues    seen `json:"planned_values,omitempty"`
	TerraformVersion seen `json:"terraform_version,omitempty"`
}

// seen records that a key was there, and skips its value.
type seen bool

// UnmarshalJSON implements json.Unmarshaler.
func (s *seen) UnmarshalJSON([]byte) error {
	*s = true
	return nil
}

type wireProvider struct {
	Config      wireSchema              `json:"provider"`
	Resources   map[string]wireSchema   `json:"resource_schemas,omitempty"`
	DataSources map[string]wireSchema   `json:"data_source_schemas,omitempty"`
	Identities  map[string]wireIdentity `json:"resource_identity_schemas,omitempty"`
	Lists       map[string]wireSchema   `json:"list_resource_schemas,omitempty"`
	// Meta is our own addition.
	Meta *wireSchema `json:"provider_meta,omitempty"`
}

type wireSchema struct {
	Version int64     `json:"version"`
	Block   wireBlock `json:"block"`
}

// The maps hold pointers because most are small, and a map's smallest table has eight slots.
type wireBlock struct {
	Attributes  map[string]*wireAttribute `json:"attributes,omitempty"`
	Blocks      map[string]*wireBlockType `json:"block_types,omitempty"`
	Description string                    `json:"description,omitempty"`
	Deprecated  bool                      `json:"deprecated,omitempty"`
}

type wireBlockType struct {
	Nesting  string    `json:"nesting_mode"`
	Block    wireBlock `json:"block"`
	MinItems int       `json:"min_items,omitempty"`
	MaxItems int       `json:"max_items,omitempty"`
}

type wireAttribute struct {
	// Type is not a cty.Type, whose decoder reads each level again for every level above it.
	Type        any         `json:"type,omitempty"`
	Nested      *wireNested `json:"nested_type,omitempty"`
	Description string      `json:"description,omitempty"`
	Deprecated  bool        `json:"deprecated,omitempty"`
	Required    bool        `json:"required,omitempty"`
	Optional    bool        `json:"optional,omitempty"`
	Computed    bool        `json:"computed,omitempty"`
	Sensitive   bool        `json:"sensitive,omitempty"`
	WriteOnly   bool        `json:"write_only,omitempty"`

	// Only the attributes of an identity have these.
	RequiredForImport bool `json:"required_for_import,omitempty"`
	OptionalForImport bool `json:"optional_for_import,omitempty"`
}

type wireNested struct {
	Attributes map[string]*wireAttribute `json:"attributes,omitempty"`
	Nesting    string                    `json:"nesting_mode"`
}

type wireIdentity struct {
	Version    int64                     `json:"version"`
	Attributes map[string]*wireAttribute `json:"attributes,omitempty"`
}

const (
	nestingSingle = "single"
	nestingGroup  = "group"
)

// collectionKinds has the names that serve both as nesting modes and in types.
var collectionKinds = map[string]Kind{"list": List, "set": Set, "map": Map}
