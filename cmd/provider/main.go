// Provider is the prebuilt runtime: one Crossplane provider for any repo that has no Go of its author's.
package main

import "github.com/planewright/planewright/pkg/prebuilt"

func main() { prebuilt.Main() }
