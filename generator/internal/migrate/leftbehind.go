package migrate

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/planewright/planewright/generator/internal/layout"
)

const oldControllers = "internal/controller"

// adviceFor says what to do about Go of the author's that was not copied. It is empty for what every upjet provider has.
func adviceFor(file string) string {
	dir, name := path.Split(file)
	under := func(top string) bool { return strings.HasPrefix(dir, top+"/") }
	switch {
	case under(oldGenerator), under("internal/features"), under("internal/version"), under("internal/apis"),
		name == "doc.go", under(layout.APIs) && (name == "generate.go" || name == "register.go"),
		under(oldControllers) && path.Base(dir) == "providerconfig":
		return ""
	case under(oldProvider):
		return "Planewright has its own main; compare the flags that you deploy with `bin/provider --help`"
	case under(oldClients):
		return "it is part of the login, of which " + loginFile + " takes the place"
	case under(layout.APIs):
		return "copy a hand-written kind to apis, and add it in " + setupFile + "; code on upjet's generated types has no place"
	case under(oldControllers):
		return "add a hand-written controller in " + setupFile
	default:
		return "the configuration does not use it; copy it if you still need it"
	}
}

// listLeftBehind names each folder that has Go of the author's which the new repo lacks.
func (m *Migration) listLeftBehind() error {
	advice, tests := map[string]string{}, 0
	for _, top := range []string{layout.APIs, "cmd", oldConfig, "internal", "pkg"} {
		err := m.old.walk(top, func(file string) error {
			if strings.HasSuffix(file, "_test.go") && !isGenerated(file) {
				tests++
			} else if text := adviceFor(file); isSource(file) && !isGenerated(file) && m.files[newPath(file)] == nil && text != "" {
				advice[path.Dir(file)] = text
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(advice)) {
		if files, err := m.old.goFiles(dir); err != nil {
			return err
		} else if declaring(files, "StoreConfig") != nil {
			advice[dir] = "Crossplane v2 has no StoreConfig"
		}
		m.LeftBehind = append(m.LeftBehind, dir+": "+advice[dir])
	}
	if tests > 0 {
		m.LeftBehind = append(m.LeftBehind, fmt.Sprintf("*_test.go (%d): copy those that do not need upjet's generated types", tests))
	}
	return nil
}
