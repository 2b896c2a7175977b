package inherited

import (
	"maps"
	"slices"
	"strings"
)

// ShortCall returns an extractor without the folders of its package, which may
// differ by scope, and without empty brackets: common.UUIDExtractor.
func ShortCall(extractor string) string {
	function, _, _ := strings.Cut(extractor, "(")
	return strings.TrimSuffix(strings.TrimSpace(extractor[strings.LastIndex(function, "/")+1:]), "()")
}

// ExtractorKey returns the key that names an extractor, with its package or else without.
func ExtractorKey[V any](entries map[string]V, extractor string) (key string, found bool) {
	_, bare, _ := strings.Cut(extractor, ".")
	for _, name := range []string{extractor, bare} {
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if name != "" && ShortCall(key) == name {
				return key, true
			}
		}
	}
	return "", false
}
