package workdir

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/mod/sumdb/dirhash"
)

// A plugin's folder in a cache is host/namespace/type/version/platform.
const pluginGlob = "*/*/*/*/*"

func glob(dir, pattern string) []string {
	matches, _ := fs.Glob(os.DirFS(dir), pattern) // The patterns are well formed.
	return matches
}

func (r *Root) shared(elem ...string) string {
	return filepath.Join(r.path, "plugins", filepath.Join(elem...))
}

// WithSharedPlugins calls init with the environment of a plugin cache.
//
// The CLI writes into its cache in place, also over a plugin that is running. So each
// tree has a cache of its own, which links to those shared plugins that the CLI will
// accept as they are. What it downloads is moved to the shared folder in one step.
//
// A CLI configuration can name a mirror with other builds, so only inits with the same one share.
func (t *Tree) WithSharedPlugins(configuration []byte, init func(env ...string) error) error {
	root, own := t.dir.root, t.dir.at("tree", "plugins")
	shared := root.shared(Digest(string(configuration))[:16])
	root.plugins.RLock()
	defer root.plugins.RUnlock()
	if err := cmp.Or(os.RemoveAll(own), os.RemoveAll(t.installed("")), os.Mkdir(own, 0o700), t.offer(shared, own)); err != nil {
		return fmt.Errorf("preparing the plugin cache: %w", err)
	}
	// Without the second, the CLI ignores its cache for a module that has no lock file.
	if err := init("TF_PLUGIN_CACHE_DIR="+own, "TF_PLUGIN_CACHE_MAY_BREAK_DEPENDENCY_LOCK_FILE=1"); err != nil {
		return err
	}
	for _, plugin := range glob(own, pluginGlob) {
		if err := t.share(shared, own, plugin); err != nil {
			return fmt.Errorf("sharing the plugin %s: %w", plugin, err)
		}
	}
	return nil
}

func (t *Tree) installed(plugin string) string {
	return filepath.Join(t.Path(), ".terraform", "providers", plugin)
}

func (t *Tree) offer(shared, own string) error {
	lock, _ := os.ReadFile(filepath.Join(t.Path(), ".terraform.lock.hcl")) // Most modules have none.
	for _, stored := range glob(shared, pluginGlob+"/*") {
		plugin, hash := path.Dir(stored), "h1:"+strings.ReplaceAll(path.Base(stored), "_", "/")
		if provider := path.Dir(path.Dir(plugin)); bytes.Contains(lock, []byte(`"`+provider+`"`)) && !bytes.Contains(lock, []byte(hash)) {
			continue
		}
		link := filepath.Join(own, plugin)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(link), 0o700), os.Symlink(filepath.Join(shared, stored), link)); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}

// share leaves a link for a plugin that is in use, and nothing for any other.
func (t *Tree) share(shared, own, plugin string) error {
	folder := filepath.Join(own, plugin)
	if _, err := os.Lstat(t.installed(plugin)); err != nil {
		return os.RemoveAll(folder)
	}
	if info, err := os.Lstat(folder); err != nil || !info.IsDir() {
		return err
	}
	hash, err := dirhash.HashDir(folder, "", dirhash.Hash1)
	if err != nil {
		return err
	}
	stored := filepath.Join(shared, plugin, strings.ReplaceAll(strings.TrimPrefix(hash, "h1:"), "/", "_"))
	// If it is there, another init was quicker.
	if err := cmp.Or(os.MkdirAll(filepath.Dir(stored), 0o700), os.Rename(folder, stored)); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return cmp.Or(os.RemoveAll(folder), os.Symlink(stored, folder))
}

// prunePlugins waits for no init: it leaves the work to the next sweep.
func (r *Root) prunePlugins() (err error) {
	if !r.plugins.TryLock() {
		return nil
	}
	defer r.plugins.Unlock()
	used := map[string]bool{}
	for _, link := range glob(r.path, "*/tree/plugins/"+pluginGlob) {
		target, _ := os.Readlink(filepath.Join(r.path, link)) // What is no link uses nothing.
		used[target] = true
	}
	for _, stored := range glob(r.shared(), "*/"+pluginGlob+"/*") {
		// Moved first, so that half of one is never offered.
		if trash := filepath.Join(r.path, "plugins.old"); !used[r.shared(stored)] {
			err = errors.Join(err, cmp.Or(os.RemoveAll(trash), os.Rename(r.shared(stored), trash), os.RemoveAll(trash)))
		}
	}
	return err
}
