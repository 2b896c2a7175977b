package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/planewright/planewright/generator/internal/apidiff"
)

type diffCommand struct {
	Old  string `arg:"" name:"old-crd-dir" help:"The CRDs that were published."`
	New  string `arg:"" name:"new-crd-dir" help:"The CRDs that are to follow them."`
	JSON bool   `name:"json" help:"Print JSON."`
}

func (f *diffCommand) run(_ context.Context, _ Options, stdout, _ io.Writer) error {
	changes, err := apidiff.Compare(f.Old, f.New)
	if err != nil {
		return err
	}
	var breaking int
	for _, c := range changes {
		if c.Breaking {
			breaking++
		}
	}
	if f.JSON {
		encoder := json.NewEncoder(stdout)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(struct {
			Breaking bool             `json:"breaking"`
			Changes  []apidiff.Change `json:"changes"`
		}{breaking > 0, changes})
	} else {
		printChanges(stdout, changes)
		fmt.Fprintf(stdout, "%s, %d breaking.\n", count(len(changes), "change", "changes"), breaking)
	}
	if err == nil && breaking > 0 {
		return errFound
	}
	return err
}

func printChanges(w io.Writer, changes []apidiff.Change) {
	for i, c := range changes {
		if i == 0 || changes[i-1].CRD != c.CRD {
			fmt.Fprintf(w, "%s (%s)\n", c.Kind, c.CRD)
		}
		fmt.Fprintln(w, " ", describeChange(c, strings.TrimSpace(c.Version+" "+c.Path)))
	}
}

func describeChange(c apidiff.Change, place string) string {
	line := string(c.What)
	if place != "" {
		line += ": " + place
	}
	if c.Old != "" && c.New != "" {
		line += ", from " + c.Old + " to " + c.New
	}
	if c.Breaking {
		line += " (breaking)"
	}
	return line
}
