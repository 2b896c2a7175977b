package upjet

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/version"

	"github.com/planewright/planewright/internal/inherited"
)

// addVersions adds the earlier versions of one scope.
func (c *converter) addVersions(to *inherited.Resource, namespaced bool) {
	r, scope := c.resource, "cluster"
	if namespaced {
		scope = "namespaced"
	}
	names := slices.DeleteFunc(slices.Clone(r.PreviousVersions), func(name string) bool { return name == r.Version })
	slices.SortFunc(names, version.CompareKubeAwareVersionStrings)
	earlier := make([]inherited.Version, len(names))
	for i, name := range names {
		earlier[i] = inherited.Version{Version: name, Scope: scope, Storage: r.CRDStorageVersion() == name, Unserved: !slices.Contains(r.GetServedVersions(), name)}
	}
	if _, deprecated := r.IsVersionDeprecated(r.Version); deprecated {
		c.drop("the deprecation of the current version", "deprecated under earlierVersions, once there is a later one")
	}
	for _, conversion := range r.Conversions {
		// upjet exports neither the types of its conversions nor what they hold.
		switch held := reflect.Indirect(reflect.ValueOf(conversion)); held.Type().Name() {
		case "identityConversion", "singletonListConverter", "fieldTypeConverter":
			// The webhook does these from the schemas alone.
		case "fieldCopy":
			c.addRename(earlier, append(slices.Clip(names), r.Version), func(field string) string { return held.FieldByName(field).String() })
		case "newlyIntroducedFieldConverter":
			c.drop("the annotation in which upjet keeps a field that the storage version lacks", "to store every object in the current version before the switch")
		default:
			c.drop(fmt.Sprintf("a custom version converter (%T)", conversion), "renamed under earlierVersions; lists, objects, types, and added or removed fields need no rule")
		}
	}
	to.Earlier = append(to.Earlier, earlier...)
}

var viewAndIndexes = regexp.MustCompile(`^(spec\.(for|init)Provider|status\.atProvider)\.|\[[^]]*]`)

// addRename takes the rename from one version to the next. That of the way back follows from it.
func (c *converter) addRename(earlier []inherited.Version, order []string, setting func(string) string) {
	from, to := slices.Index(order, setting("sourceVersion")), slices.Index(order, setting("targetVersion"))
	if to >= 0 && to < from {
		return
	}
	old, renamed := viewAndIndexes.ReplaceAllString(setting("sourceField"), ""), viewAndIndexes.ReplaceAllString(setting("targetField"), "")
	name, sameObject := strings.CutPrefix(renamed, old[:strings.LastIndex(old, ".")+1])
	if from < 0 || to != from+1 || !sameObject || strings.Contains(name, ".") {
		c.drop(fmt.Sprintf("the move of %s to %s", old, renamed), "renamed under earlierVersions, for a field that stays in its object")
		return
	}
	if earlier[from].Renamed == nil {
		earlier[from].Renamed = map[string]string{}
	}
	earlier[from].Renamed[old] = name
}
