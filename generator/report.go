package generator

import (
	"cmp"
	"slices"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/generator/internal/docs"
	"github.com/planewright/planewright/generator/internal/emit/scaffold"
	"github.com/planewright/planewright/generator/internal/model"
	"github.com/planewright/planewright/generator/internal/output"
	"github.com/planewright/planewright/pkg/kinds"
)

// Report says what a run made.
type Report struct {
	// Name and RootGroup are the provider's, as configured or by default.
	Name, RootGroup string
	// Edition is zero if the configuration names none.
	Edition int
	// Family is set if the provider is split by API group.
	Family bool
	// ClusterOnly is set if there are no namespaced kinds.
	ClusterOnly bool
	// Kinds are sorted by group and name. Each is in every scope.
	Kinds []Kind
	// Clashes are the names that had to differ from the natural one, and Collapsed
	// the objects that are free-form.
	Clashes, Collapsed, Warnings []Note
	// NotCarried lists the settings of an upjet configuration that have no effect, each with its nearest equivalent.
	NotCarried []Note
	// Written and Removed are the files that the run changed, or would have with
	// Options.Check. They are sorted, and relative to the repo.
	Written, Removed []string
	// Missing and Edited are those of Written that were not there, and that a person had changed.
	Missing, Edited []string
	Unchanged       int
}

// Kind is a managed resource or a data source.
type Kind struct {
	TerraformType string
	DataSource    bool
	// Group is the API group of the cluster scope.
	Group, Version, Kind, Plural string
	// Rung says what follows a create that was interrupted and left no state. At 2 the
	// object is found again automatically, at 3 it is created again, and at 4 it needs
	// a person. A data source has 0.
	Rung int
	// LookedForBy says how the object is found again. That takes the optional
	// arguments in LookupNeeds; a manifest without them needs a person.
	LookedForBy string
	LookupNeeds []string
	// Guessed is set if that way is not known to work.
	Guessed    bool
	References []Reference
}

// Reference is a way for an argument to take its value from another kind.
type Reference struct {
	// Field is a Terraform path without indexes, and Target a Terraform type, with "data." in front for a data source.
	Field, Target string
	// Attribute is empty for the target's external name.
	Attribute string
	// Why says what the reference follows from.
	Why string
}

func referencesIn(fields kinds.Fields, rules *config.FieldRules, prefix string, why map[string]string, page *docs.Page) (all []Reference) {
	for _, f := range fields {
		own := rules.Child(f.Schema.Name)
		if own == nil || f.Views&kinds.ForProvider == 0 {
			continue
		}
		path := prefix + f.Schema.Name
		for _, ref := range own.Rule().References {
			reason := "a rule"
			if page.References[path] == (docs.Target{Resource: ref.Resource, Attribute: ref.Attribute}) {
				reason = "an example in the provider's documentation"
			}
			if len(f.References) > 0 && ref.Name == "" && f.References[0].Extractor != "" {
				reason = "the extractor " + f.References[0].Extractor
			}
			all = append(all, Reference{path, cmp.Or(ref.Resource, "data."+ref.DataSource), ref.Attribute, cmp.Or(why[path], reason)})
		}
		all = append(all, referencesIn(slices.Concat(f.Fields, f.Added), own, path+".", why, page)...)
	}
	return all
}

// Note is something that the author should know.
type Note struct {
	// Subject is a Terraform type, with "data." in front for a data source, or else
	// "provider" or a file. Path is that of a field, in Terraform's names, or empty.
	Subject, Path string
	Text          string
}

func (n Note) String() string {
	if n.Path == "" {
		return n.Subject + ": " + n.Text
	}
	return n.Subject + ": " + n.Path + ": " + n.Text
}

func (r *run) report(files output.Result) *Report {
	report := &Report{
		Name: r.provider.Name, RootGroup: r.provider.RootGroup, Edition: r.in.config.Edition, Family: r.in.config.Family, ClusterOnly: r.provider.ClusterOnly,
		Written: files.Written, Removed: files.Removed, Missing: files.Missing, Edited: files.Edited, Unchanged: files.Unchanged,
	}
	notes := slices.Concat(r.in.warnings, r.inferred.Notes, r.provider.Notes, r.configs.Notes)
	for _, k := range r.kinds {
		notes = append(notes, k.notes...)
		report.Kinds = append(report.Kinds, Kind{
			TerraformType: k.Rule.Type, DataSource: k.Rule.DataSource,
			Group: kinds.APIGroup(r.provider.RootGroup, k.Group.Name, false), Version: k.Version, Kind: k.Name, Plural: k.Plural,
			Rung: int(k.recovery.Outcome), LookedForBy: k.recovery.By, LookupNeeds: k.recovery.Given, Guessed: k.recovery.Guess, References: k.references,
		})
	}
	if r.configWarning != "" {
		notes = append(notes, model.Note{Topic: model.Warning, Resource: scaffold.ConfigFile, Text: r.configWarning})
	}
	for _, w := range r.in.docsWarnings {
		notes = append(notes, model.Note{Topic: model.Warning, Resource: w.Page, Text: w.Text})
	}
	lists := map[model.Topic]*[]Note{model.Clash: &report.Clashes, model.Collapsed: &report.Collapsed, model.Warning: &report.Warnings, model.NotCarried: &report.NotCarried}
	for _, n := range notes {
		*lists[n.Topic] = append(*lists[n.Topic], Note{n.Resource, n.Path, n.Text})
	}
	return report
}
