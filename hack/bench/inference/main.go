// Inference measures the generator's --report against the names and references that another provider publishes.
package main

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"

	"github.com/alecthomas/kong"
)

type bench struct {
	Report     string `arg:"" type:"existingfile" help:"The output of the generator's --report."`
	Names      string `type:"existingfile" help:"A TSV with a header: type, short group, Kind."`
	References string `type:"existingfile" help:"A TSV with a header: type, field, target."`
	Misses     bool   `help:"List the rows that the report does not match."`
	Sample     int    `help:"List this many of the references that the TSV lacks, to label."`
	Seed       uint64 `default:"1" help:"Chooses the sample."`
}

type kind struct {
	Type, Group, Kind, Recovery string
	Guessed                     bool
	References                  []struct{ Field, Target, Attribute string }
}

func main() {
	var b bench
	kong.Parse(&b).FatalIfErrorf(b.run())
}

func (b *bench) run() error {
	var report struct{ Kinds []kind }
	text, err := os.ReadFile(b.Report)
	if err == nil {
		err = json.Unmarshal(text, &report)
	}
	if err != nil {
		return fmt.Errorf("reading the report: %w", err)
	}
	byType, people, guessed := map[string]kind{}, 0, 0
	for _, k := range report.Kinds {
		if byType[k.Type] = k; k.Recovery == "person" {
			people++
		} else if k.Guessed {
			guessed++
		}
	}
	share("Kinds that need a person", people, len(byType))
	share("Kinds that have only a guess", guessed, len(byType))
	names, err := rowsOf(b.Names, byType)
	if err != nil {
		return err
	}
	b.measureNames(names, byType)
	references, err := rowsOf(b.References, byType)
	if err == nil {
		b.measureReferences(references, report.Kinds)
	}
	return err
}

// rowsOf leaves out the header, and the types that the report lacks.
func rowsOf(file string, byType map[string]kind) (rows [][]string, _ error) {
	if file == "" {
		return nil, nil
	}
	text, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	reader := csv.NewReader(text)
	reader.Comma = '\t'
	all, err := reader.ReadAll()
	for _, row := range all {
		if len(row) < 3 {
			return nil, fmt.Errorf("%s has fewer than three columns", file)
		} else if _, known := byType[row[0]]; known {
			rows = append(rows, row)
		}
	}
	return rows, err
}

func share(what string, part, whole int) {
	if whole > 0 {
		fmt.Printf("%s: %d of %d (%.1f%%)\n", what, part, whole, 100*float64(part)/float64(whole))
	}
}

func (b *bench) measureNames(rows [][]string, byType map[string]kind) {
	same := 0
	for _, row := range rows {
		if k := byType[row[0]]; strings.HasPrefix(k.Group, row[1]+".") && k.Kind == row[2] {
			same++
		} else if b.Misses {
			fmt.Println(row, k.Group, k.Kind)
		}
	}
	share("Group and Kind as published", same, len(rows))
}

func (b *bench) measureReferences(rows [][]string, all []kind) {
	published, ours := map[string]bool{}, map[string]string{}
	for _, row := range rows {
		published[row[0]+"."+row[1]] = true
	}
	var extras []string
	for _, k := range all {
		for _, ref := range k.References {
			field := k.Type + "." + ref.Field
			if ours[field] = ref.Target; !published[field] {
				extras = append(extras, field+": "+ref.Target+"."+ref.Attribute)
			}
		}
	}
	both, same := 0, 0
	for _, row := range rows {
		target := ours[row[0]+"."+row[1]]
		if target != "" {
			both++
		}
		if target == row[2] {
			same++
		} else if b.Misses {
			fmt.Println(row, target)
		}
	}
	fmt.Println("References:", len(ours))
	share("Published references found, with the same target", same, len(rows))
	share("The same target where both have one", same, both)
	for _, i := range rand.New(rand.NewPCG(b.Seed, 0)).Perm(len(extras))[:min(b.Sample, len(extras))] { //nolint:gosec // A sample has to be repeatable.
		fmt.Println(extras[i])
	}
}
