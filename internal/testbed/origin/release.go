package origin

import (
	"archive/zip"
	"compress/flate"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/mod/sumdb/dirhash"

	"github.com/planewright/planewright/internal/testbed"
)

// Here is this machine's platform.
const Here = runtime.GOOS + "_" + runtime.GOARCH

// Release is one archive of a provider.
type Release struct {
	Name, Version, Platform string
	// Archive is the file that is served, and SHA256 what the publisher says of it.
	Archive, SHA256 string
	// MirrorHashes is what the mirror says of it.
	MirrorHashes []string
}

// Filename is the archive's name in a registry or a mirror.
func (r *Release) Filename() string {
	return fmt.Sprintf("terraform-provider-%s_%s_%s.zip", r.Name, r.Version, r.Platform)
}

// File is an entry of an archive.
type File struct {
	Name    string
	Mode    fs.FileMode
	Content io.Reader
}

// Text is a File with that content.
func Text(name, content string) File { return File{name, 0o644, strings.NewReader(content)} }

// Pack makes a release of the files.
func Pack(t testing.TB, name, version, platform string, files ...File) *Release {
	t.Helper()
	r := &Release{Name: name, Version: version, Platform: platform}
	r.Archive = filepath.Join(t.TempDir(), r.Filename())
	out, err := os.Create(r.Archive)
	testbed.Must(t, err)
	digest := sha256.New()
	archive := zip.NewWriter(io.MultiWriter(out, digest))
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	for _, file := range files {
		header := &zip.FileHeader{Name: file.Name, Method: zip.Deflate}
		header.SetMode(file.Mode)
		entry, err := archive.CreateHeader(header)
		testbed.Must(t, err)
		_, err = io.Copy(entry, file.Content)
		testbed.Must(t, err)
	}
	testbed.Must(t, errors.Join(archive.Close(), out.Close()))
	ofFiles, err := dirhash.HashZip(r.Archive, dirhash.Hash1)
	testbed.Must(t, err)
	r.SHA256, r.MirrorHashes = fmt.Sprintf("%x", digest.Sum(nil)), []string{ofFiles}
	return r
}

// PackBinary makes a release for this machine of a binary such as terraform-provider-tls_v4.3.0.
func PackBinary(t testing.TB, binary string) *Release {
	t.Helper()
	content, err := os.Open(binary)
	testbed.Must(t, err)
	defer content.Close()
	name, version, _ := strings.Cut(strings.TrimPrefix(filepath.Base(binary), "terraform-provider-"), "_v")
	return Pack(t, name, version, Here, File{filepath.Base(binary), 0o755, content})
}
