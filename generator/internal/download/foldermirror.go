package download

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/planewright/planewright/generator/internal/address"
)

// folderMirror is a filesystem mirror, which has each release as an archive or unpacked.
type folderMirror struct {
	root   string
	source address.Source
}

func (m folderMirror) String() string { return "the mirror " + m.root }

func (m folderMirror) path(elem ...string) string {
	return filepath.Join(m.root, m.source.String(), filepath.Join(elem...))
}

func (m folderMirror) archivePrefix() string { return executablePrefix + m.source.Type + "_" }

// absent tells a mirror that lacks something from one that is not there, which is a mistake.
func (m folderMirror) absent() error {
	if _, err := os.Stat(m.root); err != nil {
		return err
	}
	return errNotFound
}

func (m folderMirror) versions(context.Context) (versions []string, err error) {
	entries, err := os.ReadDir(m.path())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, m.absent()
	}
	for _, entry := range entries {
		version := entry.Name()
		if rest, ok := strings.CutPrefix(version, m.archivePrefix()); ok && strings.HasSuffix(rest, ".zip") {
			version, _, _ = strings.Cut(rest, "_")
		}
		versions = append(versions, version)
	}
	return versions, err
}

func (m folderMirror) find(_ context.Context, version string, platform address.Platform) (*offer, error) {
	// The archive comes first, because it can be checked against either kind of checksum.
	for _, o := range []*offer{{archive: m.path(m.archivePrefix() + version + "_" + string(platform) + ".zip")}, {folder: m.path(version, string(platform))}} {
		if _, err := os.Stat(o.archive + o.folder); !errors.Is(err, fs.ErrNotExist) {
			return o, err
		}
	}
	return nil, m.absent()
}
