// Provider-workspace is the Crossplane provider that manages whole Terraform modules. docs/workspace.md describes it.
package main

import "github.com/planewright/planewright/pkg/workspace"

func main() { workspace.Main() }
