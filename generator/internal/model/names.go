package model

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/crossplane/upjet/v2/pkg/types/name"
	"golang.org/x/mod/module"
)

const (
	// maxLabel is Kubernetes' limit on a group's label, a plural and a list kind.
	maxLabel = 63
	maxKind  = maxLabel - len("List")
	// maxName keeps names of fields and types far below YAML's limit on a key.
	maxName = 200

	defaultVersion = "v1alpha1"
	secretSuffix   = "SecretRef"
)

// fit cuts a name to a limit, and keeps it apart from others that start alike.
func fit(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	digest := fmt.Sprintf("%.3x", sha256.Sum256([]byte(text)))
	return text[:limit-len(digest)] + digest
}

// numbered is nothing for the first of a series, and then 2, 3 and so on.
func numbered(n int) string {
	if n <= 1 {
		return ""
	}
	return strconv.Itoa(n)
}

// exported makes letters and digits an exported Go name.
func exported(camel string) string {
	if camel == "" || camel[0] < 'A' || camel[0] > 'Z' {
		return "X" + camel
	}
	return camel
}

// goNameOf gives a name in a manifest its Go name. strcase.ToCamel would also change
// letters inside it: isARef must stay IsARef.
func goNameOf(jsonName string) string { return exported(strings.ToUpper(jsonName[:1]) + jsonName[1:]) }

var notLabel = regexp.MustCompile(`[^a-z0-9]+`)

// Label makes any text a DNS label. strcase.ToKebab would make s3 into s-3.
func Label(text string) string {
	return fit(cmp.Or(strings.Trim(notLabel.ReplaceAllString(strings.ToLower(text), "-"), "-"), "x"), maxLabel)
}

// defaultNames gives p_g_rest the group g and the kind Rest. A type of one or
// two words is in the root group.
func defaultNames(terraformType string, dataSource bool) (group, kind string) {
	words := strings.FieldsFunc(terraformType, func(r rune) bool { return r == '_' })
	if len(words) > 2 {
		group, words = Label(words[1]), words[2:]
	} else if len(words) == 2 {
		words = words[1:]
	}
	return group, KindName(name.NewFromSnake(strings.Join(words, "_")).Camel, dataSource)
}

// KindName makes letters and digits a valid kind, and marks that of a data source.
func KindName(camel string, dataSource bool) string {
	if dataSource {
		return fit(exported(camel), maxKind-len("Data")) + "Data"
	}
	return fit(exported(camel), maxKind)
}

// GroupDir avoids the folders that mean something to the go tool or to Windows,
// and those of the root group and the ProviderConfig kinds. No group has an
// underscore in its name, so the results cannot clash.
func GroupDir(group, provider string) string {
	dir := cmp.Or(group, provider)
	switch {
	case group == provider:
		return dir + "_group"
	case dir == "internal" || dir == "vendor" || dir == "testdata" || dir == "v1beta1" || module.CheckFilePath(dir) != nil:
		return dir + "_api"
	default:
		return dir
	}
}

// fieldName is a field's name in Go and in a manifest.
type fieldName struct{ Go, JSON string }

// plainName converts a Terraform name as upjet does, with strcase word by word. On
// the whole name, strcase would know no acronyms and make crc32c into crc32C.
func plainName(terraform string) fieldName {
	if known, ok := plainNames.Load(terraform); ok {
		return known.(fieldName)
	}
	n := name.NewFromSnake(terraform)
	plain := fieldName{exported(fit(n.Camel, maxName)), cmp.Or(fit(n.LowerCamelComputed, maxName), "x")}
	plainNames.Store(terraform, plain)
	return plain
}

// plainNames caches the conversion, which is slow, since a provider repeats few names many times.
var plainNames sync.Map

// secretName also follows upjet, in which acronyms shape this name and no other.
func secretName(terraform string) fieldName {
	camel := fit(name.NewFromSnake(terraform).Camel, maxName)
	return fieldName{exported(camel) + secretSuffix, name.NewFromCamel(cmp.Or(camel, "X") + secretSuffix).LowerCamelComputed}
}

// isRegular reports whether a Terraform name is lower-case words between single
// underscores. No two such names convert alike.
func isRegular(terraform string) bool {
	previous := '_'
	for _, r := range terraform {
		if (r < 'a' || r > 'z') && (r != '_' || previous == '_') {
			return false
		}
		previous = r
	}
	return previous != '_'
}

// uniqueNames hands out Go names.
type uniqueNames map[string]bool

func (taken uniqueNames) take(wanted string) string {
	got := wanted
	for n := 2; taken[got]; n++ {
		got = wanted + "_" + strconv.Itoa(n)
	}
	taken[got] = true
	return got
}
