package download

import (
	"cmp"
	"context"
	"crypto/sha256"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/mod/sumdb/dirhash"

	"github.com/planewright/planewright/generator/internal/lock"
)

// until stops reading when ctx ends, since a provider's files take seconds.
func until(ctx context.Context, r io.Reader) io.Reader {
	return watched{r, func(_ int, err error) error { return cmp.Or(context.Cause(ctx), err) }}
}

func hashArchive(ctx context.Context, file string) (lock.Hash, error) {
	archive, err := os.Open(file)
	if err != nil {
		return "", err
	}
	defer archive.Close()
	digest := sha256.New()
	_, err = io.Copy(digest, until(ctx, archive))
	return lock.ArchiveHash(digest.Sum(nil)), err
}

func hashFiles(ctx context.Context, dir string) (lock.Hash, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return "", err
	}
	names, err := dirhash.DirFiles(dir, "")
	if err != nil {
		return "", err
	}
	sum, err := dirhash.Hash1(names, func(name string) (io.ReadCloser, error) {
		file, err := os.Open(filepath.Join(dir, name))
		return struct {
			io.Reader
			io.Closer
		}{until(ctx, file), file}, err
	})
	return lock.Hash(sum), err
}

// inspect takes a folder of files as it is.
func inspect(ctx context.Context, dir string) (installed, error) {
	sum, err := hashFiles(ctx, dir)
	return installed{dir, sum, lock.Hashes{sum}}, err
}
