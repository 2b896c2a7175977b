package cliconfig

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// System is what decides where the configuration is.
type System struct {
	// OS is such as linux, and Environ is as from os.Environ.
	OS      string
	Environ []string
}

// Here returns the System of this process.
func Here() System { return System{runtime.GOOS, os.Environ()} }

func (s System) getenv(name string) string {
	for _, entry := range slices.Backward(s.Environ) {
		if key, value, _ := strings.Cut(entry, "="); key == name || s.OS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// under returns a path in the folder that a variable names, or nothing if it is not set.
func (s System) under(variable string, elem ...string) string {
	if s.getenv(variable) == "" {
		return ""
	}
	return filepath.Join(s.getenv(variable), filepath.Join(elem...))
}

// firstPresent returns nothing if none of the paths exists.
func firstPresent(paths ...string) string {
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

// configFiles reports named if a variable chose the file, which is then the only one.
func (s System) configFiles() (files []string, named bool) {
	if file := cmp.Or(s.getenv("TF_CLI_CONFIG_FILE"), s.getenv("TERRAFORM_CONFIG")); file != "" {
		return []string{file}, true
	}
	main := firstPresent(s.under("HOME", ".tofurc"), s.under("HOME", ".terraformrc"), s.under("XDG_CONFIG_HOME", "opentofu", "tofurc"))
	dir := firstPresent(s.under("HOME", ".terraform.d"), s.under("XDG_CONFIG_HOME", "opentofu"))
	if s.OS == "windows" {
		main, dir = firstPresent(s.under("APPDATA", "tofu.rc"), s.under("APPDATA", "terraform.rc")), s.under("APPDATA", "terraform.d")
	}
	if main != "" {
		files = append(files, main)
	}
	entries, _ := os.ReadDir(dir) // Most people have no such folder.
	for _, entry := range entries {
		if strings.HasSuffix(strings.TrimSuffix(entry.Name(), ".json"), ".tfrc") {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	return files, false
}

// pluginDirs are the mirrors of a configuration that names none.
func (s System) pluginDirs() []string {
	return append([]string{filepath.Join("terraform.d", "plugins")}, s.userPluginDirs()...)
}

// userPluginDirs leaves out the working folder, from which no credentials helper may come.
func (s System) userPluginDirs() []string {
	dirs := []string{s.under("HOME", ".terraform.d"), s.under("XDG_DATA_HOME", "opentofu")}
	switch s.OS {
	case "windows":
		dirs = []string{s.under("APPDATA", "terraform.d"), s.under("APPDATA", "HashiCorp", "Terraform")}
	case "darwin":
		const support = "/Library/Application Support/io.terraform"
		dirs = append(dirs, s.under("HOME", support), support)
	default:
		dirs = append(dirs, cmp.Or(s.under("XDG_DATA_HOME", "terraform"), s.under("HOME", ".local", "share", "terraform")))
		for _, shared := range filepath.SplitList(cmp.Or(s.getenv("XDG_DATA_DIRS"), "/usr/local/share:/usr/share")) {
			dirs = append(dirs, filepath.Join(shared, "terraform"))
		}
	}
	dirs = slices.DeleteFunc(dirs, func(dir string) bool { return dir == "" })
	for i := range dirs {
		dirs[i] = filepath.Join(dirs[i], "plugins")
	}
	return dirs
}
