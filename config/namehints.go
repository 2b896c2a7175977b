package config

// NameHints guide the inference of groups and kinds.
type NameHints struct{}
