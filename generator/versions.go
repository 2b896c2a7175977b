package generator

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"

	"github.com/planewright/planewright/generator/internal/emit/crd"
	"github.com/planewright/planewright/generator/internal/emit/gocode"
	"github.com/planewright/planewright/generator/internal/frozen"
	"github.com/planewright/planewright/generator/internal/layout"
	"github.com/planewright/planewright/generator/internal/model"
	"github.com/planewright/planewright/pkg/kinds"
)

// earlierVersions returns those of a kind in each scope, and the most that they take of a CRD.
func (w *writer) earlierVersions(k *model.Kind) (earlier []*frozen.Versions, size int) {
	for _, tree := range w.provider.Scopes() {
		in := w.provider.Package(tree, k.Group, k.VersionIn(tree))
		versions, err := frozen.Load(w.Out, k.Rule.EarlierVersions, in, layout.CRDFile(in.APIGroup, k.Plural))
		if err != nil {
			w.fail(fmt.Errorf("%s: earlierVersions of %s: %w", k.Source(), in.APIGroup, err))
			versions = &frozen.Versions{}
		}
		for file, content := range versions.ToFreeze {
			w.fail(w.change.Create(file, content))
		}
		earlier, size = append(earlier, versions), max(size, versions.Size)
	}
	return earlier, size
}

// history writes what the conversion webhook needs for a kind.
func (w *writer) history(api *model.API, earlier []*frozen.Versions) {
	if len(api.Kind.Rule.EarlierVersions) == 0 {
		return
	}
	w.write(path.Join(gocode.GroupDir(api.Kind.Group), gocode.HistoryFile(api.Kind)), func(dst []byte) ([]byte, error) {
		cluster, clusterErr := earlier[0].History(crd.Write(nil, api.Objects[0], model.Earlier{}))
		var namespaced []kinds.APIVersion
		var namespacedErr error
		if !w.provider.ClusterOnly {
			namespaced, namespacedErr = earlier[1].History(crd.Write(nil, api.Objects[1], model.Earlier{}))
		}
		// The scopes mostly have the same faults.
		if err := cmp.Or(clusterErr, namespacedErr); err != nil {
			return nil, fmt.Errorf("%s: earlierVersions: %w", api.Kind.Source(), err)
		}
		stored, err := json.Marshal(kinds.History{Cluster: cluster, Namespaced: namespaced})
		return append(append(dst, stored...), '\n'), err
	})
}
