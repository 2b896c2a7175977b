package importer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/command/documents"
	"github.com/planewright/planewright/pkg/internal/command/readonly"
	"github.com/planewright/planewright/pkg/internal/command/render"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/record"
)

// file is an object's manifest, and the Secrets that it needs.
type file struct {
	*object
	path     string
	manifest []byte
	secrets  [][]byte
}

func (im *importer) files(objects []*object) (files []file, err error) {
	for _, o := range objects {
		f := file{object: o, path: filepath.Join(im.Out, o.fileName())}
		secrets := o.inputs.usedBy(o.engine.Fields, o.forProvider)
		if f.manifest, err = im.manifest(o, secrets); err == nil && o.carriesState {
			secrets[o.secretName("state")], err = importedState(o)
		}
		for _, name := range slices.Sorted(maps.Keys(secrets)) {
			text, encodeErr := yaml.Marshal(map[string]any{"apiVersion": "v1", "kind": "Secret", "metadata": map[string]string{"name": name, "namespace": im.Namespace}, "data": secrets[name]})
			f.secrets, err = append(f.secrets, text), errors.Join(err, encodeErr)
		}
		if err != nil {
			return nil, fmt.Errorf("encoding %s: %w", o.source, err)
		}
		files = append(files, f)
	}
	return files, nil
}

func (im *importer) manifest(o *object, inputs map[string]map[string][]byte) ([]byte, error) {
	u := im.annotated(o, o.forProvider)
	spec := u.Object["spec"].(map[string]any) //nolint:forcetypeassert // draft has made it.
	if !im.Manage {
		spec["managementPolicies"] = []string{"Observe"}
	}
	if o.config.Name == defaultConfig && o.config.Kind != im.ConfigKinds().Namespaced.Config.Kind {
		delete(spec, "providerConfigRef")
	}
	if hasOwnSecrets(o, inputs) {
		ref := map[string]string{"name": o.secretName("connection")}
		if spec["writeConnectionSecretToRef"] = ref; im.ClusterScoped {
			ref["namespace"] = im.Namespace
		}
	}
	text, err := yaml.Marshal(u.Object)
	return append([]byte("# Imported from "+render.Printable(o.source)+"\n"), text...), err
}

// hasOwnSecrets reports whether the state has a secret that no input gives, which only a connection Secret would show.
func hasOwnSecrets(o *object, inputs map[string]map[string][]byte) bool {
	var given []byte
	for _, entries := range inputs {
		given = append(given, bytes.Join(slices.Collect(maps.Values(entries)), nil)...)
	}
	return slices.ContainsFunc(codec.SecretsIn(o.engine.Fields, o.state.Value), func(secret string) bool { return !bytes.Contains(given, []byte(secret)) })
}

func importedState(o *object) (map[string][]byte, error) {
	stored, err := lifecycle.Store(o.engine.Schema, o.state)
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(record.Imported{Format: record.ImportedFormat, Type: o.engine.TerraformType, ExternalName: o.externalName, State: *stored})
	return map[string][]byte{record.ImportedKey: text}, err
}

func secretsOf(files []file) (text []byte, count int) {
	var all [][]byte
	for _, f := range files {
		all = append(all, f.secrets...)
	}
	return bytes.Join(all, []byte("---\n")), len(all)
}

// write puts the Secrets first, so that no manifest is there without them.
func (im *importer) write(files []file) error {
	if len(files) == 0 {
		return nil
	}
	if secrets, _ := secretsOf(files); im.SecretsOut != "" {
		if err := writeSecrets(im.SecretsOut, secrets); err != nil {
			return fmt.Errorf("--secrets-out: %w", err)
		}
	}
	if err := os.MkdirAll(im.Out, 0o755); err != nil {
		return fmt.Errorf("--out: %w", err)
	}
	for _, f := range files {
		if err := os.WriteFile(f.path, f.manifest, 0o644); err != nil {
			return fmt.Errorf("--out: %w", err)
		}
	}
	return nil
}

// writeSecrets replaces only a file of which nothing would be lost: it may be the last copy.
func writeSecrets(path string, text []byte) error {
	earlier, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	kept := map[readonly.Name]bool{}
	fresh, _ := documents.Parse(path, text)
	for _, d := range fresh {
		kept[readonly.NameOf(d)] = true
	}
	if old, faults := documents.Parse(path, earlier); len(faults) > 0 || slices.ContainsFunc(old, func(d documents.Document) bool { return !kept[readonly.NameOf(d)] }) {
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
