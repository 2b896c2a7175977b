// Package repotable is the table of kinds as a repo's files have it, for a runtime that links none of
// the repo's Go. The generator writes the index, packages copy what it lists, and the runtime reads that.
package repotable

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/planewright/planewright/pkg/kinds"
)

// Paths have slashes, and are relative to the repo.
const (
	IndexFile    = "internal/base/zz_table.json"
	SettingsFile = "internal/base/zz_settings.json"
	// GroupsDir has a folder for each group.
	GroupsDir = "internal/kinds"
)

// ConfigMember is the member of a family that has the ProviderConfigs. No group's folder can have its name.
const ConfigMember = "provider_config"

// The variables that tell the runtime where its table is.
const (
	RepoVariable   = "PROVIDER_REPO"
	MemberVariable = "PROVIDER_MEMBER"
)

// Index says in JSON what a generated kinds.Table says in Go.
type Index struct {
	// Format is that of the whole table.
	Format    int    `json:"format"`
	Name      string `json:"name"`
	RootGroup string `json:"rootGroup"`
	// NeedsGo says what the provider has that only its own binary can run. It is empty if there is nothing.
	NeedsGo string `json:"needsGo,omitempty"`
	// Scaffold lets the runtime notice Go that the author has written since.
	Scaffold Scaffold `json:"scaffold,omitempty"`
	Groups   []Group  `json:"groups"`
}

// Group is one API group. Dir is its folder in GroupsDir, and its name as a member of a family.
type Group struct {
	Name  string  `json:"name"`
	Dir   string  `json:"dir"`
	Kinds []Entry `json:"kinds"`
}

// Entry is a kinds.Entry.
type Entry struct {
	Kind              string `json:"kind"`
	Version           string `json:"version"`
	NamespacedVersion string `json:"namespacedVersion,omitempty"`
	File              string `json:"file"`
	History           string `json:"history,omitempty"`
}

// Read refuses an index that is newer than this program.
func Read(repo fs.FS) (*Index, error) {
	text, err := fs.ReadFile(repo, IndexFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no %s: this is no provider repo, or one that `make generate` has to bring up to date", IndexFile)
	} else if err != nil {
		return nil, err
	}
	var index Index
	// A later format may not fit this type, but Format is read regardless.
	if err = json.Unmarshal(text, &index); index.Format > kinds.Format {
		return nil, fmt.Errorf("the table of kinds has format %d, and this runtime reads up to %d: use the runtime of the Planewright that generated the repo, or a later one", index.Format, kinds.Format)
	} else if err != nil {
		return nil, fmt.Errorf("%s is damaged, and `make generate` writes it again: %w", IndexFile, err)
	}
	return &index, nil
}

// groupsOf returns all the groups for the empty member.
func (index *Index) groupsOf(member string) ([]Group, error) {
	names := []string{ConfigMember}
	for _, g := range index.Groups {
		if names = append(names, g.Dir); g.Dir == member {
			return []Group{g}, nil
		}
	}
	switch member {
	case "":
		return index.Groups, nil
	case ConfigMember:
		return nil, nil
	default:
		return nil, fmt.Errorf("the member %s is none of %s", member, strings.Join(names, ", "))
	}
}

// Files lists all that a member reads.
func (index *Index) Files(member string) ([]string, error) {
	groups, err := index.groupsOf(member)
	files := []string{IndexFile, SettingsFile}
	for _, g := range groups {
		for _, e := range g.Kinds {
			for _, file := range slices.DeleteFunc([]string{e.File, e.History}, func(file string) bool { return file == "" }) {
				files = append(files, path.Join(GroupsDir, g.Dir, file))
			}
		}
	}
	return files, err
}

// Table returns a member's table, without its AddToScheme. It reads no kind's definition.
func (index *Index) Table(repo fs.FS, member string) (kinds.Table, error) {
	groups, err := index.groupsOf(member)
	if err != nil {
		return kinds.Table{}, err
	}
	settings, err := fs.ReadFile(repo, SettingsFile)
	t := kinds.Table{Format: index.Format, Name: index.Name, RootGroup: index.RootGroup, Settings: string(settings), Member: member != ""}
	for _, g := range groups {
		files, subErr := fs.Sub(repo, path.Join(GroupsDir, g.Dir))
		group := kinds.Group{Name: g.Name, Files: files}
		for _, e := range g.Kinds {
			group.Kinds = append(group.Kinds, kinds.Entry(e))
		}
		t.Groups, err = append(t.Groups, group), errors.Join(err, subErr)
	}
	return t, err
}
