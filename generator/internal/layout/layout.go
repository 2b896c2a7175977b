// Package layout names the parts of a provider repo that more than one command knows.
package layout

import (
	"strings"

	"golang.org/x/mod/module"

	"github.com/planewright/planewright/internal/repotable"
)

// Paths have slashes, and are relative to the repo.
const (
	APIs        = "apis"
	CRDs        = "package/crds"
	PackageMeta = "package/crossplane.yaml"
	Schema      = "config/schema.json"
	// Frozen has folders of CRDs in which earlier API versions were published.
	Frozen = "config/frozen"
	// Provider is the main package of the whole provider.
	Provider = "cmd/provider"
	// Family has a main package for each member of a family.
	Family = "cmd/family"
	// ConfigMember is the member that has the ProviderConfigs.
	ConfigMember = repotable.ConfigMember
)

// CRDFile is the name of a CRD's file in CRDs.
func CRDFile(group, plural string) string { return Portable(group + "_" + plural + ".yaml") }

// Portable avoids the names that Windows reserves, which no Go module may hold. Only
// what stands before the first dot counts.
func Portable(name string) string {
	if module.CheckFilePath(name) != nil {
		return strings.Replace(name, ".", "_.", 1)
	}
	return name
}
