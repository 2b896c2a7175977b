package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/generator/internal/infer/naming"
	"github.com/planewright/planewright/pkg/schema"
)

// measureNames compares our names with those in a TSV file, which has a header and
// the columns type, group and kind. preset may be nil.
func measureNames(s *schema.Provider, tsv string, preset *config.Provider) error {
	text, err := os.ReadFile(tsv)
	if err != nil {
		return err
	}
	var hints config.NameHints
	if preset != nil {
		hints = preset.NameHints
	}
	namer := naming.New(s, hints)
	both, same := 0, 0
	for i, line := range strings.Split(strings.TrimRight(string(text), "\r\n"), "\n")[1:] {
		columns := strings.Split(strings.TrimSuffix(line, "\r"), "\t")
		if len(columns) != 3 {
			return fmt.Errorf("%s:%d: needs a type, a group and a kind", tsv, i+2)
		}
		if s.Resources[columns[0]] == nil {
			continue
		}
		both++
		if group, kind := namer.Of(columns[0], false); group == columns[1] && kind == columns[2] {
			same++
		} else {
			fmt.Printf("%s\t%s.%s\t%s.%s\n", columns[0], columns[2], columns[1], kind, group)
		}
	}
	printClashes(s, namer)
	fmt.Printf("group and kind as published: %d of %d (%.1f%%)\n", same, both, 100*float64(same)/float64(max(both, 1)))
	return nil
}

func printClashes(s *schema.Provider, namer *naming.Namer) {
	owners := map[string]string{}
	take := func(types map[string]*schema.Resource, dataSource bool) {
		for _, terraformType := range slices.Sorted(maps.Keys(types)) {
			group, kind := namer.Of(terraformType, dataSource)
			key := strings.ToLower(kind + "." + group)
			if owner, taken := owners[key]; taken {
				fmt.Printf("%s and %s are both %s.%s\n", owner, terraformType, kind, group)
			}
			owners[key] = terraformType
		}
	}
	take(s.Resources, false)
	take(s.DataSources, true)
}
