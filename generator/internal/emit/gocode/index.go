package gocode

import (
	"encoding/json"

	"github.com/planewright/planewright/generator/internal/model"
	"github.com/planewright/planewright/internal/repotable"
)

// Index appends what Base, Table and Group say, as JSON. needsGo and scaffold are as in repotable.Index.
func Index(dst []byte, p *model.Provider, needsGo string, scaffold repotable.Scaffold) ([]byte, error) {
	index := repotable.Index{Format: p.TableFormat(), Name: p.Name, RootGroup: p.RootGroup, NeedsGo: needsGo, Scaffold: scaffold, Groups: []repotable.Group{}}
	for _, g := range p.Groups {
		group := repotable.Group{Name: g.Name, Dir: g.Dir}
		for _, k := range g.Kinds {
			group.Kinds = append(group.Kinds, entryOf(k))
		}
		index.Groups = append(index.Groups, group)
	}
	// A line for each field keeps apart the changes of two branches.
	text, err := json.MarshalIndent(index, "", " ")
	return append(append(dst, text...), '\n'), err
}

func entryOf(k *model.Kind) repotable.Entry {
	entry := repotable.Entry{Kind: k.Name, Version: k.Version, NamespacedVersion: k.NamespacedVersion, File: DefinitionFile(k)}
	if len(k.Rule.EarlierVersions) > 0 {
		entry.History = HistoryFile(k)
	}
	return entry
}
