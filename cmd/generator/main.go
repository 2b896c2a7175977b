// Generator writes a Crossplane provider from a Terraform provider. See docs/generator.md.
package main

import (
	"os"

	"github.com/planewright/planewright/generator/cli"
)

func main() { os.Exit(cli.Main(cli.Options{})) }
