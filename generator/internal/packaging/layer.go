package packaging

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

// entry is a file of a layer, or with no parts a folder.
type entry struct {
	path  string
	mode  int64
	parts []part
}

// part is some of an entry's content: text, or a file's.
type part struct {
	text []byte
	file string
}

func (e entry) size() (size int64, _ error) {
	for _, p := range e.parts {
		if size += int64(len(p.text)); p.file != "" {
			info, err := os.Stat(p.file)
			if err != nil {
				return 0, err
			}
			size += info.Size()
		}
	}
	return size, nil
}

// layerOf writes a layer into a folder. It has no times or owners, so the same files give the same digest.
func layerOf(dir string, entries ...entry) (v1.Layer, error) {
	file, err := os.CreateTemp(dir, "layer")
	if err != nil {
		return nil, err
	}
	compressed := gzip.NewWriter(file)
	w := layerWriter{tar.NewWriter(compressed), map[string]bool{".": true}}
	for _, e := range entries {
		err = errors.Join(err, w.add(e))
	}
	if err := errors.Join(err, w.Close(), compressed.Close(), file.Close()); err != nil {
		return nil, fmt.Errorf("writing a layer: %w", err)
	}
	return tarball.LayerFromFile(file.Name())
}

type layerWriter struct {
	*tar.Writer
	folders map[string]bool
}

func (w layerWriter) add(e entry) error {
	if parent := path.Dir(e.path); !w.folders[parent] {
		if err := w.add(entry{path: parent, mode: 0o755}); err != nil {
			return err
		}
	}
	if e.parts == nil {
		w.folders[e.path] = true
		return w.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: e.path + "/", Mode: e.mode})
	}
	size, err := e.size()
	if err == nil {
		err = w.WriteHeader(&tar.Header{Typeflag: tar.TypeReg, Name: e.path, Mode: e.mode, Size: size})
	}
	for i := 0; i < len(e.parts) && err == nil; i++ {
		err = e.parts[i].copyTo(w)
	}
	return err
}

func (p part) copyTo(w io.Writer) error {
	if p.file == "" {
		_, err := w.Write(p.text)
		return err
	}
	file, err := os.Open(p.file)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, file)
	return err
}
