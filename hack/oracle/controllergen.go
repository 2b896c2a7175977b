// Package oracle runs the two tools that the generator is held against:
// controller-gen, and upjet's pipeline. Its tests compare their CRDs with ours,
// and hack/bench/generate compares their speed.
package oracle

import (
	"errors"

	"golang.org/x/tools/go/packages"
	"sigs.k8s.io/controller-tools/pkg/crd"
	"sigs.k8s.io/controller-tools/pkg/deepcopy"
	"sigs.k8s.io/controller-tools/pkg/genall"

	"github.com/planewright/planewright/hack/generated"
)

// crds is controller-gen's crd generator as upjet's providers call it: their numbers are floats.
func crds() *genall.Generator {
	return new(genall.Generator(crd.Generator{AllowDangerousTypes: new(true)}))
}

// WriteDeepCopyAndCRDs does for a repo what an upjet provider has controller-gen do.
func WriteDeepCopyAndCRDs(dir string) error {
	output := genall.OutputArtifacts{Config: genall.OutputToDirectory(generated.CRDDir(dir))}
	return controllerGen(dir, output, new(genall.Generator(deepcopy.Generator{})), crds())
}

// WriteCRDs has controller-gen write the CRDs of a repo's types to another folder.
func WriteCRDs(dir, to string) error { return controllerGen(dir, genall.OutputToDirectory(to), crds()) }

func controllerGen(dir string, output genall.OutputRule, generators ...*genall.Generator) error {
	run, err := genall.Generators(generators).ForRootsWithConfig(&packages.Config{Dir: dir}, "./apis/...")
	if err != nil {
		return err
	}
	run.OutputRules = genall.OutputRules{Default: output}
	if run.Run() {
		return errors.New("controller-gen failed, and printed why")
	}
	return nil
}
