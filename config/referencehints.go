package config

// ReferenceHints guide the inference of references.
type ReferenceHints struct{}
