package config

// LatestEdition is the latest set of defaults. An edition's defaults never change.
const LatestEdition = 2

// Inference has the switches of edition 2. Each is on unless it is false.
type Inference struct {
	// Preset applies the rules and hints that ship with Planewright for a provider of this name.
	Preset *bool `json:"preset,omitempty"`
	// OwnerTag lets an inferred lookup put a tag on the objects that are created.
	OwnerTag *bool `json:"ownerTag,omitempty"`
}
