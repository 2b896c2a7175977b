// Package conversion converts objects between the API versions of a kind, for the
// API server's conversion webhook.
//
// An object goes through each version between the two. A step needs no code for
// the kind: it fits the values into the layout of the next version, and keeps what
// the way back would lose in an annotation.
package conversion

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/kinds"
)

const (
	// keptAnnotation holds, by version, what that version has and the object's own lacks.
	keptAnnotation = annotation.OtherVersions
	// maxKept is half of what the API server allows for all annotations.
	maxKept = 128 << 10
)

type object = map[string]any

// parts says where each view is.
var parts = map[string]string{"forProvider": "spec", "initProvider": "spec", "atProvider": "status"}

// Convert changes a parsed object, whose numbers are json.Number, to another API version.
func Convert(history []kinds.APIVersion, o object, apiVersion string) error {
	position := func(apiVersion any) int {
		_, name, _ := strings.Cut(fmt.Sprint(apiVersion), "/")
		return slices.IndexFunc(history, func(v kinds.APIVersion) bool { return v.Name == name })
	}
	from, to := position(o["apiVersion"]), position(apiVersion)
	if from < 0 || to < 0 {
		return fmt.Errorf("this provider cannot convert %v from %v to %s", o["kind"], o["apiVersion"], apiVersion)
	}
	metadata, _ := o["metadata"].(object)
	annotations, _ := metadata["annotations"].(object)
	kept := readKept(annotations)
	for ; from < to; from++ {
		forth := renamesOf(history[from].Renamed)
		step(o, kept, history[from], history[from+1], forth, forth.reversed())
	}
	for ; from > to; from-- {
		back := renamesOf(history[from-1].Renamed)
		step(o, kept, history[from], history[from-1], back.reversed(), back)
	}
	o["apiVersion"] = apiVersion
	return kept.write(metadata, annotations)
}

// keptValues holds residues by version and view.
type keptValues map[string]map[string]*residue

func step(o object, kept keptValues, from, to kinds.APIVersion, forth, back renames) {
	earlier, left := kept[to.Name], map[string]*residue{}
	for view, part := range parts {
		holder, _ := o[part].(object)
		if holder == nil {
			continue
		}
		original := holder[view]
		converted := earlier[view].restore(fit(original, to.Views[view], forth), to.Views[view])
		if r := residueOf(original, fit(converted, from.Views[view], back)); r != nil {
			left[view] = r
		}
		put(holder, view, converted)
	}
	delete(kept, to.Name)
	if delete(kept, from.Name); len(left) > 0 {
		kept[from.Name] = left
	}
}

// put takes nil for a value that is absent.
func put(o object, name string, v any) {
	if o[name] = v; v == nil {
		delete(o, name)
	}
}

// readKept takes an annotation that someone has damaged for none. An error would make the object unreadable.
func readKept(annotations object) keptValues {
	text, _ := annotations[keptAnnotation].(string)
	var kept keptValues
	if json.Unmarshal([]byte(text), &kept) != nil || kept == nil {
		return keptValues{}
	}
	return kept
}

func (kept keptValues) write(metadata, annotations object) error {
	if len(kept) == 0 {
		if delete(annotations, keptAnnotation); len(annotations) == 0 {
			delete(metadata, "annotations")
		}
		return nil
	}
	text, err := json.Marshal(kept)
	if len(text) > maxKept {
		// The next poll shows the status again.
		for _, views := range kept {
			delete(views, "atProvider")
		}
		text, err = json.Marshal(kept)
	}
	switch {
	case err != nil:
		return fmt.Errorf("encoding what other versions have: %w", err)
	case len(text) > maxKept:
		return fmt.Errorf("%v has %d bytes of fields that this version lacks, and only %d can be kept: use the version that it was written in", metadata["name"], len(text), maxKept)
	case annotations == nil:
		annotations = object{}
		metadata["annotations"] = annotations
	}
	annotations[keptAnnotation] = string(text)
	return nil
}

func parse(text json.RawMessage) any {
	v, _ := codec.Parse(text) // What is not there, or damaged, is absent.
	return v
}
