package download

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/sumdb/dirhash"

	"github.com/planewright/planewright/generator/internal/lock"
)

// unpack writes an archive's files into a new folder, and returns their checksum. OpenTofu
// gives an archive that lists its folders another checksum than its files, which is in others.
func unpack(ctx context.Context, file, dir string, limit limits) (files lock.Hash, others lock.Hashes, err error) {
	archive, err := zip.OpenReader(file)
	if err != nil {
		return "", nil, err
	}
	defer archive.Close()
	if err := errors.Join(checkEntries(archive.File, limit), os.Mkdir(dir, 0o755)); err != nil {
		return "", nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return "", nil, err
	}
	defer root.Close()
	for _, entry := range archive.File {
		if err := extract(ctx, root, entry); err != nil {
			return "", nil, fmt.Errorf("%q: %w", entry.Name, err)
		}
	}
	if slices.ContainsFunc(archive.File, func(entry *zip.File) bool { return entry.Mode().IsDir() }) {
		withFolders, err := dirhash.HashZip(file, dirhash.Hash1)
		if err != nil {
			return "", nil, err
		}
		others = lock.Hashes{lock.Hash(withFolders)}
	}
	files, err = hashFiles(ctx, dir)
	return files, others, err
}

// checkEntries can go by the declared sizes, because the zip reader fails on any more.
func checkEntries(entries []*zip.File, limit limits) error {
	if len(entries) > limit.files {
		return fmt.Errorf("it has more than %d files", limit.files)
	}
	left := uint64(limit.unpacked)
	for _, entry := range entries {
		switch {
		case !filepath.IsLocal(entry.Name) || strings.Contains(entry.Name, `\`):
			return fmt.Errorf("%q leads outside the archive's folder", entry.Name)
		case !entry.Mode().IsRegular() && !entry.Mode().IsDir():
			return fmt.Errorf("%q is a link or a device", entry.Name)
		case entry.UncompressedSize64 > left:
			return fmt.Errorf("its files are larger than the limit of %d MiB", limit.unpacked>>20)
		}
		left -= entry.UncompressedSize64
	}
	return nil
}

func extract(ctx context.Context, root *os.Root, entry *zip.File) error {
	if entry.Mode().IsDir() {
		return nil
	}
	if err := root.MkdirAll(filepath.Dir(entry.Name), 0o755); err != nil {
		return err
	}
	// An archive that was made on Windows has no modes.
	mode := fs.FileMode(0o644)
	if entry.Mode()&0o111 != 0 || strings.HasPrefix(filepath.Base(entry.Name), executablePrefix) {
		mode = 0o755
	}
	content, err := entry.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	out, err := root.OpenFile(entry.Name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, until(ctx, content))
	return errors.Join(err, out.Close())
}
