package importer

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/command/documents"
	"github.com/planewright/planewright/pkg/internal/command/readonly"
	"github.com/planewright/planewright/pkg/internal/command/render"
	"github.com/planewright/planewright/pkg/internal/command/tfstate"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/ownership"
)

const maxManifest = 256 << 20

var (
	accents  = regexp.MustCompile(`\p{Mn}+`)
	nonNames = regexp.MustCompile(`[^a-z0-9]+`)
)

// slug makes a name of any text. It may be empty or too long.
func slug(text string) string {
	return strings.Trim(nonNames.ReplaceAllString(strings.ToLower(accents.ReplaceAllString(norm.NFD.String(text), "")), "-"), "-")
}

// withDigest makes a name unique, and short enough to be the value of a label.
func withDigest(name, of string) string {
	suffix := fmt.Sprintf("-%.4x", sha256.Sum256([]byte(of)))
	return strings.TrimLeft(strings.TrimRight(name[:min(len(name), validation.DNS1123LabelMaxLength-len(suffix))], "-")+suffix, "-")
}

// nameOfAddress leaves out "this", which is what modules call their main resource.
func nameOfAddress(a tfstate.Address) string {
	var words []string
	for i, step := range append(slices.Clip(a.Modules), a.Resource) {
		if step.Name != "this" || i == 0 {
			words = append(words, step.Name)
		}
		words = append(words, step.Key)
	}
	return slug(strings.Join(words, "-"))
}

// wanted is the name that an object gets if no other wants it.
func (o *object) wanted() string {
	if o.instance != nil {
		return nameOfAddress(o.instance.Address)
	}
	text := func(path string) string {
		found, _ := o.outputs.At(path).(string)
		return slug(found)
	}
	return cmp.Or(text("tags.Name"), text("displayName"), text("name"), text(""))
}

// name gives a digest to each name that two objects want, or that a resource or a file has for another object. One that has a file
// keeps its name. So no name depends on the order of the objects, and applying a manifest never redirects a resource.
func (im *importer) name(ctx context.Context, objects []*object) error {
	earlier, files, err := im.earlierNames()
	if err != nil {
		return fmt.Errorf("--out: %w", err)
	}
	wanted := map[string]int{}
	for _, o := range objects {
		o.name = o.wanted()
		wanted[o.fileName()]++
	}
	for _, o := range objects {
		name, isKept := earlier[origin{o.header(), o.externalName}]
		if isKept {
			o.name = name
		}
		taken := !isKept && (o.name == "" || len(o.name) > validation.DNS1123LabelMaxLength || wanted[o.fileName()] > 1 || files[o.fileName()])
		if !taken {
			if taken, err = im.isAnothers(ctx, o); err != nil {
				return err
			}
		}
		if taken {
			o.name = withDigest(o.name, fmt.Sprint(o.source, o.externalName, o.holder.Scope))
		}
	}
	return nil
}

// origin is what a manifest says of the object that it was written for.
type origin struct{ header, externalName string }

func (o *object) header() string { return "# Imported from " + render.Printable(o.source) }

// earlierNames returns the names that earlier imports into the folder have given, and all its files.
func (im *importer) earlierNames() (names map[origin]string, files map[string]bool, _ error) {
	entries, err := os.ReadDir(im.Out)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	names, files = map[origin]string{}, map[string]bool{}
	for _, entry := range entries {
		if files[entry.Name()] = true; filepath.Ext(entry.Name()) != ".yaml" || entry.IsDir() {
			continue
		}
		text, err := documents.Text(filepath.Join(im.Out, entry.Name()), nil, maxManifest)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", entry.Name(), err)
		}
		header, _, _ := strings.Cut(string(text), "\n")
		if written, _ := documents.Parse("", text); len(written) == 1 && strings.HasSuffix(entry.Name(), "."+written[0].GetName()+".yaml") {
			names[origin{strings.TrimSpace(header), annotation.CurrentName(written[0])}] = written[0].GetName()
		}
	}
	return names, files, nil
}

// isAnothers reports whether a live resource has the name, and another external resource.
func (im *importer) isAnothers(ctx context.Context, o *object) (bool, error) {
	name := readonly.NameOf(im.draft(o, nil))
	live, err := im.Cluster.Get(name)
	switch {
	case err != nil && !errors.Is(err, readonly.ErrNotInstalled):
		return false, err
	case live == nil:
		return false, nil
	case annotation.CurrentName(live) != o.externalName:
		return true, nil
	}
	known, _, _ := im.Records.Slot(name.Kind, name.Key).Load(ctx) // Without a record, the external name has to do.
	if known == nil || known.State == nil || (known.Title.Key == "" && o.holder.Key != "") {
		return false, nil
	} else if o.holder.Key != "" {
		return !known.Title.Is(o.holder.Object), nil
	}
	// The name of what lives only in state identifies nothing.
	stored, err := lifecycle.Store(o.engine.Schema, o.state)
	return err == nil && !bytes.Equal(stored.Value, known.State.Value), err
}

func (o *object) fileName() string { return o.engine.TerraformType + "." + o.name + ".yaml" }

// secretName is unique, since neither a type nor a name has a dot in it.
func (o *object) secretName(purpose string) string {
	return slug(o.engine.TerraformType) + "." + o.name + "." + purpose
}

// markNamesakes takes the word of the state that objects under different provider configurations are different.
func markNamesakes(objects []*object) {
	byKey := map[string][]*object{}
	for _, o := range objects {
		key := o.holder.Key + fmt.Sprint(o.holder.Arguments)
		for _, other := range byKey[key] {
			if ownership.Compare(o.holder, other.holder) == ownership.Alike {
				o.hasNamesake, other.hasNamesake = true, true
			}
		}
		if o.holder.Key != "" {
			byKey[key] = append(byKey[key], o)
		}
	}
}
