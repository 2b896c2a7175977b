package packaging

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
)

// maxLinks is how many symbolic links Linux follows in one path.
const maxLinks = 40

// contents is what a base image has.
type contents struct {
	paths map[string]bool
	// links has the target of each symbolic link.
	links map[string]string
	users string
}

func survey(base v1.Image) (contents, error) {
	has, content := contents{paths: map[string]bool{}, links: map[string]string{}}, mutate.Extract(base)
	defer content.Close()
	for archive := tar.NewReader(content); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return has, nil
		} else if err != nil {
			return has, err
		}
		file := path.Clean("/" + header.Name)
		if header.Typeflag == tar.TypeSymlink {
			has.links[file] = header.Linkname
		}
		if has.paths[file] = true; file == "/"+usersPath {
			users, err := io.ReadAll(archive)
			if has.users = string(users); err != nil {
				return has, err
			}
		}
	}
}

// has reports whether a path leads to something, once its links are followed.
func (c contents) has(file string) bool {
	at, rest := "/", strings.Split(file, "/")
	for followed := 0; len(rest) > 0; {
		next := path.Join(at, rest[0])
		target, isLink := c.links[next]
		if rest = rest[1:]; !isLink {
			at = next
			continue
		}
		if followed++; followed > maxLinks {
			return false
		}
		if rest = append(strings.Split(target, "/"), rest...); path.IsAbs(target) {
			at = "/"
		}
	}
	return c.paths[at]
}

// program returns the path of a program, or nothing.
func (c contents) program(called string) string {
	for _, dir := range []string{"/usr/local/bin/", "/usr/bin/", "/bin/"} {
		if c.has(dir + called) {
			return dir + called
		}
	}
	return ""
}

// checkRuns refuses an image in which a dynamically linked plugin could not start.
func (c contents) checkRuns(plugin binary) error {
	if plugin.interpreter != "" && !c.has(plugin.interpreter) {
		return fmt.Errorf("the base image lacks %s, the ELF interpreter of %s; choose a --base with the C library that the plugin was built for", plugin.interpreter, plugin.file)
	}
	return nil
}
