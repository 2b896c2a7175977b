package importer

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/planewright/planewright/pkg/internal/command/documents"
	"github.com/planewright/planewright/pkg/internal/command/readonly"
	"github.com/planewright/planewright/pkg/internal/record"
)

// writeSecrets replaces only a file of which nothing would be lost: it may be the last copy. remote names
// the Secrets with the state of an object that its external name identifies, of which a newer one will do.
func writeSecrets(path string, text []byte, remote map[string]bool) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		// A pipe to a program that encrypts them, say.
		return os.WriteFile(path, text, 0o600)
	} else if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	earlier, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	kept := map[readonly.Name]string{}
	fresh, _ := documents.Parse(path, text)
	for _, d := range fresh {
		kept[readonly.NameOf(d)] = essence(d, remote[d.GetName()])
	}
	old, faults := documents.Parse(path, earlier)
	if len(faults) > 0 || slices.ContainsFunc(old, func(d documents.Document) bool { return kept[readonly.NameOf(d)] != essence(d, remote[d.GetName()]) }) {
		return fmt.Errorf("%s has something that this import would not write again. Move it, or give another name", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// A new file has mode 0600 from its first byte, whatever the old one had.
	temporary, err := os.CreateTemp(filepath.Dir(path), ".secrets-*")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.Write(text)
	if err := errors.Join(err, temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), path)
}

// essence is what must not change of a Secret.
func essence(d documents.Document, isRemoteState bool) string {
	encoded, _, _ := unstructured.NestedString(d.Object, "data", record.ImportedKey)
	text, _ := base64.StdEncoding.DecodeString(encoded) // What is damaged is compared whole.
	if imported, err := record.DecodeImported(map[string][]byte{record.ImportedKey: text}); err == nil && isRemoteState {
		return "the state of " + imported.ExternalName
	}
	return fmt.Sprint(d.Object)
}
