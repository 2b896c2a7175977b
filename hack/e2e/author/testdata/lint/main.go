// Lint runs Crossplane's linter on a package.yaml. It is a module of its own, since
// the linter's package brings in signing and cloud libraries.
package main

import (
	"context"
	"log"
	"os"

	"github.com/crossplane/crossplane-runtime/v2/pkg/xpkg"
	"github.com/crossplane/crossplane-runtime/v2/pkg/xpkg/parser/yaml"
)

func main() {
	if err := lint(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func lint(file string) error {
	text, err := os.Open(file)
	if err != nil {
		return err
	}
	parser, err := yaml.New()
	if err != nil {
		return err
	}
	pkg, err := parser.Parse(context.Background(), text)
	if err != nil {
		return err
	}
	return xpkg.NewProviderLinter().Lint(pkg)
}
