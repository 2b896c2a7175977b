package config

// ExampleHints guide the inference of examples.
type ExampleHints struct{}
