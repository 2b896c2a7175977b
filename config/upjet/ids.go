package upjet

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"strings"

	upjetconfig "github.com/crossplane/upjet/v2/pkg/config"
)

// This file works out what an external-name rule says of an object's ID. The rule's
// functions are closures, so only calling them tells. An author's ID function may ask
// the live service, so it is only ever given what a resource has.

func idFunction(naming upjetconfig.ExternalName) upjetconfig.GetIDFn {
	if naming.GetImportIDFn != nil {
		return naming.GetImportIDFn
	}
	return naming.GetIDFn
}

func readsByID(naming upjetconfig.ExternalName) bool {
	return naming.GetImportIDFn == nil && len(naming.TFPluginFrameworkOptions.ComputedIdentifierAttributes) == 0
}

var templated = upjetconfig.TemplatedStringAsIdentifier("", "").GetIDFn

// isUpjets reports whether an ID function is one of upjet's own, which only put text together.
func isUpjets(getID upjetconfig.GetIDFn) bool {
	return sameFunc(getID, upjetconfig.ExternalNameAsID) || sameFunc(getID, templated)
}

// findsExisting reports whether the ID function may know an object that has no external name. One
// whose reads need upjet's help to come out as absent returns stand-ins.
func findsExisting(r *upjetconfig.Resource) bool {
	return r.ExternalName.DisableNameInitializer && !isUpjets(idFunction(r.ExternalName)) &&
		r.ExternalName.IsNotFoundDiagnosticFn == nil && r.TerraformPluginFrameworkIsStateEmptyFn == nil
}

// plannedID returns the ID that a create is sure to give, or nothing. What an author's function
// makes of an empty name is no such ID: it may be a stand-in, or lack the part that the server assigns.
func plannedID(ctx context.Context, naming upjetconfig.ExternalName, name string, arguments, setup map[string]any) (string, error) {
	getID := idFunction(naming)
	switch {
	case name != "" && setsName(naming, name, arguments):
		return getID(ctx, name, arguments, setup)
	case isUpjets(getID):
		if id := idOfAnyName(ctx, getID, arguments, setup); !strings.Contains(id, noValue) {
			return id, nil
		}
	}
	return "", nil
}

// setsName reports whether the external name becomes an argument. The arguments may have it already.
func setsName(naming upjetconfig.ExternalName, name string, arguments map[string]any) bool {
	with := func(name string) map[string]any {
		set := asUpjets(arguments)
		naming.SetIdentifierArgumentFn(set, name)
		maps.DeleteFunc(set, func(key string, _ any) bool { return isPlaceholder(naming, key) })
		return set
	}
	// The function only edits a map.
	return !reflect.DeepEqual(with(name), with(name+"2"))
}

// idOfAnyName returns an ID that does not depend on the external name, or nothing. getID is upjet's.
func idOfAnyName(ctx context.Context, getID upjetconfig.GetIDFn, arguments, setup map[string]any) string {
	one, oneErr := getID(ctx, "one", arguments, setup)
	if other, otherErr := getID(ctx, "other", arguments, setup); oneErr != nil || otherErr != nil || one != other {
		return ""
	}
	return one
}

// noValue is what a template writes for an argument that is not there.
const noValue = "<no value>"

// hasKnownID is for the generator, which has no resource to try the functions on.
func hasKnownID(naming upjetconfig.ExternalName) (known bool, err error) {
	defer func() {
		if panicked := recover(); panicked != nil {
			err = fmt.Errorf("SetIdentifierArgumentFn panicked with no other arguments: %v", panicked)
		}
	}()
	getID, none := idFunction(naming), map[string]any{}
	return (!naming.DisableNameInitializer && setsName(naming, "name", none)) ||
		(isUpjets(getID) && idOfAnyName(context.Background(), getID, none, map[string]any{"configuration": none}) != ""), nil
}
