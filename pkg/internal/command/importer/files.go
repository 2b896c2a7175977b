package importer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/pkg/internal/codec"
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
	return append([]byte(o.header()+"\n"), text...), err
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
		remote := map[string]bool{}
		for _, f := range files {
			remote[f.secretName("state")] = f.holder.Key != ""
		}
		if err := writeSecrets(im.SecretsOut, secrets, remote); err != nil {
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
