package apidiff

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"
)

// readDiffering returns the CRDs of both folders by name. It does not parse a file
// that both have, which in a large provider is nearly every one.
func readDiffering(oldDir, newDir string) (before, after map[string]*crd, err error) {
	oldFiles, oldErr := list(oldDir)
	newFiles, newErr := list(newDir)
	if err := errors.Join(oldErr, newErr); err != nil {
		return nil, nil, err
	}
	before, after = map[string]*crd{}, map[string]*crd{}
	for _, name := range union(oldFiles, newFiles) {
		oldText, oldErr := read(oldFiles[name])
		newText, newErr := read(newFiles[name])
		if err = errors.Join(err, oldErr, newErr); !bytes.Equal(oldText, newText) {
			err = errors.Join(err, parse(oldFiles[name], oldText, before), parse(newFiles[name], newText, after))
		}
	}
	return before, after, err
}

// list returns the paths of a folder's YAML files, by name.
func list(dir string) (map[string]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("reading the CRDs: %w", err)
	}
	files := map[string]string{}
	for _, entry := range entries {
		if extension := filepath.Ext(entry.Name()); !entry.IsDir() && (extension == ".yaml" || extension == ".yml") {
			files[entry.Name()] = filepath.Join(dir, entry.Name())
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s has no YAML file; a repo's CRDs are in its package/crds", dir)
	}
	return files, nil
}

func read(file string) ([]byte, error) {
	if file == "" {
		return nil, nil
	}
	text, err := os.ReadFile(file)
	if err == nil {
		text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	}
	return text, err
}

func parse(file string, text []byte, into map[string]*crd) error {
	documents := utilyaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(text)))
	for {
		document, err := documents.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		var parsed *crd
		if err == nil {
			err = yaml.Unmarshal(document, &parsed)
		}
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", file, err)
		case parsed == nil:
		case parsed.Kind != "CustomResourceDefinition" || len(served(parsed)) == 0:
			return fmt.Errorf("%s holds something else than a CustomResourceDefinition that serves a version", file)
		default:
			into[parsed.Name] = parsed
		}
	}
}
