package generator

import (
	"fmt"
	"path"

	"github.com/planewright/planewright/generator/internal/emit/gocode"
	"github.com/planewright/planewright/generator/internal/layout"
	"github.com/planewright/planewright/generator/internal/model"
)

// This file says where everything goes in a repo.

const (
	schemaFile   = layout.Schema
	docsFile     = "config/docs.json"
	pinsFile     = "config/pins.json"
	crdsDir      = layout.CRDs
	examplesDir  = "examples"
	referenceDir = "docs/reference"

	registerFile = "zz_register.go"
	methodsFile  = "zz_methods.go"
	groupFile    = "zz_group.go"
	tableFile    = "zz_table.go"
	mainFile     = "zz_main.go"
)

// generatedDirs hold the files that come and go with the kinds.
var generatedDirs = []string{layout.APIs, layout.Family, gocode.TableDir, gocode.BaseDir, crdsDir, examplesDir, referenceDir}

// typesFile has a fixed ending, so that no kind makes it a test or ties it to a platform.
func typesFile(p model.Package, stem string) string { return path.Join(p.Dir, "zz_"+stem+"_types.go") }

// maxFileName is the limit of most file systems. It is tighter than Kubernetes' on a CRD's name.
const maxFileName = 255

func crdFile(o *model.Object) (string, error) {
	name := layout.CRDFile(o.Package.APIGroup, o.Plural)
	if len(name) > maxFileName {
		return "", fmt.Errorf("the group and plural in %s are too long together; shorten rootGroup", name)
	}
	return path.Join(crdsDir, name), nil
}

func exampleFile(p model.Package, stem string) string {
	return path.Join(examplesDir, p.Dir[len("apis/"):], layout.Portable(stem+".yaml"))
}

func referenceFile(k *model.Kind) string {
	return path.Join(referenceDir, k.Group.Dir, layout.Portable(k.FileStem()+".md"))
}
