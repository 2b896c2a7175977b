// Package config holds what the author of a provider decides. Everything has a
// default, so the zero Provider is a valid configuration. The YAML form maps
// onto these types key for key.
//
// Resources and fields are named by their Terraform names. A field path joins
// names with dots and has no indexes: ingress.cidr_blocks.
package config

import (
	"context"
	"encoding/json"
)

// Provider configures a whole generated provider.
type Provider struct {
	// Edition picks the defaults. The first, which zero stands for, infers nothing.
	Edition int `json:"edition,omitempty"`
	// Name is the provider's short name. The default is the Terraform provider's.
	Name string `json:"name,omitempty"`
	// Module is the Go module path of the provider repo.
	Module string `json:"module,omitempty"`
	// RootGroup is the API group that all others are under. The default is
	// <name>.planewright.io. Namespaced kinds get "m" after its first label.
	RootGroup string `json:"rootGroup,omitempty"`
	// Include and Exclude are regular expressions over Terraform resource types.
	Include []string `json:"include,omitempty"`
	Exclude []string `json:"exclude,omitempty"`

	// MaxConcurrentCalls caps the calls in flight on one configured instance of
	// the Terraform provider. Zero means no cap.
	MaxConcurrentCalls int `json:"maxConcurrentCalls,omitempty"`
	// HandWrittenProviderConfigs leaves the ProviderConfig kinds to the author.
	HandWrittenProviderConfigs bool `json:"handWrittenProviderConfigs,omitempty"`
	// Family also generates a provider for each API group, and one for the
	// ProviderConfigs. They are then what gets packaged.
	Family bool `json:"family,omitempty"`
	// ProviderFields holds rules for the fields of a ProviderConfig's spec.config.
	ProviderFields map[string]Field `json:"providerFields,omitempty"`

	// Resources holds rules by Terraform type, or by a pattern in which * stands
	// for any text. Where several rules set one thing, the most specific wins.
	Resources map[string]Resource `json:"resources,omitempty"`
	// DataSources is like Resources. A data source gets a kind only when a rule
	// here matches it.
	DataSources map[string]Resource `json:"dataSources,omitempty"`

	// Infer turns parts of what edition 2 infers off. The hints tell it what a schema does not.
	Infer          Inference      `json:"infer,omitzero"`
	NameHints      NameHints      `json:"nameHints,omitzero"`
	ReferenceHints ReferenceHints `json:"referenceHints,omitzero"`
	ExampleHints   ExampleHints   `json:"exampleHints,omitzero"`

	// Extractors says what the extractors of an upjet configuration read, by their names: common.AliasExtractor.
	Extractors map[string]Extractor `json:"extractors,omitempty"`

	// Hooks holds code by Terraform resource type, or by a pattern as in Resources.
	Hooks map[string]Hooks `json:"-"`
	// Setup may change the Terraform provider's arguments before it is configured.
	// It is called every few seconds while a ProviderConfig is in use, and each new
	// result is a new login.
	Setup func(ctx context.Context, arguments Values) error `json:"-"`

	// Inherited is an API to go on serving, under the rules above. Package upjet sets it.
	Inherited inheritance `json:"-"`

	// source is nil for a configuration that was built in Go.
	source *source
}

// Resource is a rule for one or many resources.
type Resource struct {
	// Group is the short API group. The empty string is the root group.
	Group   *string `json:"group,omitempty"`
	Kind    string  `json:"kind,omitempty"`
	Plural  string  `json:"plural,omitempty"`
	Version string  `json:"version,omitempty"`
	// NamespacedVersion is the version in the namespaced scope, if that is another.
	NamespacedVersion string `json:"namespacedVersion,omitempty"`
	// EarlierVersions are served beside the current one. The oldest is first.
	EarlierVersions []EarlierVersion `json:"earlierVersions,omitempty"`

	// Fields holds rules by field path, or by a pattern in which * stands for any
	// text within one name and ** for any number of names.
	Fields map[string]Field `json:"fields,omitempty"`

	Behaviour `json:",inline"`
}

// EarlierVersion is an API version that a kind once had. Its schema stays as it was published.
type EarlierVersion struct {
	Version string `json:"version"`
	// Scope is cluster or namespaced for a version that only one of them had.
	Scope string `json:"scope,omitempty"`
	// Renamed gives the name that a field has in the next version, by its path in
	// this one. Both are written as in a manifest: retention.days: keepDays.
	Renamed map[string]string `json:"renamed,omitempty"`
	// Storage has the API server store objects in this version, not the current one.
	Storage bool `json:"storage,omitempty"`
	// Unserved keeps the version only for the objects that are stored in it.
	Unserved bool `json:"unserved,omitempty"`
	// Deprecated is a warning for those who use the version.
	Deprecated string `json:"deprecated,omitempty"`
}

// Field is a rule for one or many fields.
type Field struct {
	// Sensitive makes the value come from a Secret and stay out of status. False
	// silences the warning about a name that looks secret; it cannot expose what
	// the Terraform provider marks as sensitive.
	Sensitive *bool `json:"sensitive,omitempty"`
	// Required makes a manifest without the argument invalid.
	Required *bool `json:"required,omitempty"`
	// StatusOnly takes an argument out of forProvider and initProvider.
	StatusOnly *bool `json:"statusOnly,omitempty"`
	// Omit takes the field out of the API altogether.
	Omit *bool `json:"omit,omitempty"`
	// References are the kinds that can supply the argument's value.
	References []Reference `json:"references,omitempty"`
}

// Reference lets an argument take its value from another managed resource.
type Reference struct {
	// Resource or DataSource is the target's Terraform type.
	Resource   string `json:"resource,omitempty"`
	DataSource string `json:"dataSource,omitempty"`
	// Attribute is the path of the target's value, with indexes and map keys:
	// users.0.name. The default is its external name.
	Attribute string `json:"attribute,omitempty"`
	// Name, in snake case, is what Ref, Refs and Selector are appended to. The
	// default is the argument's name; each further reference needs its own.
	Name string `json:"name,omitempty"`
}

// Extractor stands for one of an upjet configuration, in every reference that uses it. It has one of its fields.
type Extractor struct {
	// Attribute is the path of the target's value, as in a Reference.
	Attribute string `json:"attribute,omitempty"`
	// AcceptLoss leaves those references in the CRDs. A resource that uses one says that it cannot be resolved.
	AcceptLoss bool `json:"acceptLoss,omitempty"`
}

// Behaviour is the part of a rule that acts at run time. The generator resolves
// it for each kind and writes it into the table of kinds.
type Behaviour struct {
	ExternalName *ExternalName `json:"externalName,omitempty"`
	// DefaultName is the top-level string argument that a new object takes from metadata.name when a manifest
	// leaves it out. Unlike ExternalName.Argument, it need not be the object's ID. The empty string is none.
	DefaultName *string `json:"defaultName,omitempty"`
	// ConnectionDetails publishes the attribute at a path (the value) under a key
	// of the connection Secret, beside the default keys. The path may have
	// indexes and map keys, as default keys do: users.0.name.
	ConnectionDetails map[string]string `json:"connectionDetails,omitempty"`
	// RenameConnectionKeys publishes a default key under another name instead.
	RenameConnectionKeys map[string]string `json:"renameConnectionKeys,omitempty"`
	// Timeouts holds defaults for the resource's timeouts, by operation: create: 30m.
	Timeouts map[string]string `json:"timeouts,omitempty"`
	// LeaveAlone lists what other systems own: a field path, or a map's path with
	// a key or key prefix in brackets, as in tags[kubernetes.io/*].
	LeaveAlone []string `json:"leaveAlone,omitempty"`

	// StateOnly says that the resource has no remote object, so that it is safe
	// to create twice and cannot be read back. It is the default for random_*,
	// time_*, tls_* and null_*.
	StateOnly *bool `json:"stateOnly,omitempty"`
	// OnCreateError is the default of the planewright.io/on-create-error annotation.
	OnCreateError CreateErrorPolicy `json:"onCreateError,omitempty"`
	// ReplaceOrder is the default of the planewright.io/replace-order annotation.
	ReplaceOrder ReplaceOrder `json:"replaceOrder,omitempty"`
	Lookup       *Lookup      `json:"lookup,omitempty"`

	// The rest has no YAML form. It is what a kind needs to behave as it did under
	// upjet, and a rule written in Go may turn it on for any kind.

	// NamedByMetadata makes metadata.name the external name of a resource that has none.
	NamedByMetadata bool `json:"-"`
	// ReadByID reads an object by its ID where it would be imported, for IDs that
	// are those of the state, which an import may not accept.
	ReadByID bool `json:"-"`
	// KnownID says that the PlannedID hook gives an ID, which a converted hook need
	// not. It only decides how the generator reports the kind's recovery.
	KnownID bool `json:"-"`
	// FindsExisting asks the ImportID hook for an ID while a resource has no external name, and adopts the object of that ID.
	FindsExisting bool `json:"-"`
	// NoLateInit lists the field paths that late initialization never writes.
	NoLateInit []string `json:"-"`
	// IgnoreUnknownFields accepts a manifest with fields that mean nothing to Terraform,
	// or with a blank reference in the place of a Secret that is not given.
	IgnoreUnknownFields bool `json:"-"`
}

// ExternalName says how the external name relates to a resource's arguments.
// With none, the external name is the ID that the Terraform provider reports.
type ExternalName struct {
	// Argument is the top-level string argument that is the external name. When a
	// manifest leaves it out, the annotation fills it, or else metadata.name.
	Argument string `json:"argument,omitempty"`
	// Template is a Go template that gives the ID to import by, from
	// .external_name, .parameters.<argument> and .setup.configuration.<argument>.
	Template string `json:"template,omitempty"`
}

// CreateErrorPolicy says what follows a create that failed and returned no
// state, for a kind whose objects cannot be looked for.
type CreateErrorPolicy string

// The policies for a failed create.
const (
	// Retry creates again, and lists the attempt as a possible leak.
	Retry CreateErrorPolicy = "retry"
	// Hold waits for a person.
	Hold CreateErrorPolicy = "hold"
)

// ReplaceOrder says which half of a replacement comes first.
type ReplaceOrder string

// The orders of a replacement.
const (
	// DeleteFirst deletes the old object, and then creates the new one.
	DeleteFirst ReplaceOrder = "delete-first"
	// CreateFirst creates the new object, lets the references follow, and then deletes the old one.
	CreateFirst ReplaceOrder = "create-first"
)

// Lookup finds the object of a resource whose ID the server assigns. A data
// source, the list call or a hook gives candidates; each is imported, and kept if it
// has the ownership tag and the same values for Match.
type Lookup struct {
	// DataSource is the Terraform type of the data source to read. Set it, List or Hook.
	DataSource string `json:"dataSource,omitempty"`
	// List uses the provider's list call for the resource.
	List bool `json:"list,omitempty"`
	// Hook uses the resource's Hooks.Lookup.
	Hook bool `json:"hook,omitempty"`
	// Arguments go to the data source or list call, under their Terraform names.
	// Strings in them are Go templates over .parameters, .setup.configuration
	// and .owner, the value of the ownership tag.
	Arguments map[string]json.RawMessage `json:"arguments,omitempty"`
	// Result is the field path of the data source's attribute that holds the ID, or a
	// list or set of IDs. The default is id.
	Result string `json:"result,omitempty"`
	// NotFound is a regular expression for the error by which the data source says
	// that nothing matched. Any other error proves nothing.
	NotFound string `json:"notFound,omitempty"`

	// Match lists top-level arguments that tell the object from all others.
	Match []string `json:"match,omitempty"`
	// OwnerTag is the top-level map argument, such as tags, that gets a key whose
	// value names the managed resource.
	OwnerTag string `json:"ownerTag,omitempty"`
	// OwnerTagKey is that key. The default is planewright-owner.
	OwnerTagKey string `json:"ownerTagKey,omitempty"`

	// Guess marks a lookup that may not work. It serves only where nothing certain does, never holds
	// a create up, and proves absence only once it has found an object of its kind.
	Guess bool `json:"guess,omitempty"`
	// Lagging says that a guess's data source is an index of ARNs, which can be minutes behind. It never proves absence.
	Lagging bool `json:"lagging,omitempty"`
	// ImportID and ImportBy give a guess more candidates. ImportID is a Go template of an ID to import by.
	// ImportBy lists the top-level arguments that the ID may consist of, and the usual ways to join them are tried.
	ImportID string   `json:"importID,omitempty"`
	ImportBy []string `json:"importBy,omitempty"`

	// Adopt takes over a matching object that was there before, for objects that
	// the service makes by itself.
	Adopt bool `json:"adopt,omitempty"`
}
