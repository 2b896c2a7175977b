package model

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/gobuffalo/flect"

	"github.com/planewright/planewright/config"
)

// reservedKinds are taken in every group: by Crossplane, which tells configs from
// managed resources by kind alone; by what Kubernetes registers in each version;
// and by the Go names that each generated package has.
var reservedKinds = []string{
	"ProviderConfig", "ClusterProviderConfig", "ProviderConfigUsage", "ClusterProviderConfigUsage",
	"Status", "WatchEvent", "ListOptions", "GetOptions", "CreateOptions", "UpdateOptions", "PatchOptions", "DeleteOptions",
	"APIVersions", "APIGroup", "APIResource", "AddToScheme", "SchemeGroupVersion",
}

// registry holds the names that are taken in a group, and by whom. As in the API
// server, kinds and list kinds are one set, and plurals and singulars another.
type registry struct {
	group            *Group
	kinds, resources map[string]string
}

func newRegistry(g *Group) *registry {
	r := &registry{group: g, kinds: map[string]string{}, resources: map[string]string{}}
	const owner = "Kubernetes or Crossplane"
	for _, kind := range reservedKinds {
		r.takeKind(kind, owner)
		if strings.Contains(kind, "ProviderConfig") {
			r.resources[strings.ToLower(kind)], r.resources[pluralOf(kind)] = owner, owner
		}
	}
	return r
}

func (r *registry) kindOwner(kind string) string {
	kind = strings.ToLower(kind)
	return cmp.Or(r.kinds[kind], r.kinds[kind+"list"])
}

func (r *registry) takeKind(kind, owner string) {
	kind = strings.ToLower(kind)
	r.kinds[kind], r.kinds[kind+"list"] = owner, owner
}

// takeResource takes a plural or singular, which may be the same for one owner.
func (r *registry) takeResource(name, owner string) bool {
	if held := r.resources[name]; held != "" && held != owner {
		return false
	}
	r.resources[name] = owner
	return true
}

func pluralOf(kind string) string { return fit(strings.ToLower(flect.Pluralize(kind)), maxLabel) }

// applicant is a kind while it is being named.
type applicant struct {
	*Kind
	*registry
	wantedKind string
}

func (s source) String() string {
	if s.dataSource {
		return "data." + s.terraformType
	}
	return s.terraformType
}

func (k *Kind) source() source { return source{k.Rule.Type, k.Rule.DataSource} }

// Source is the Terraform type, with "data." in front for a data source.
func (k *Kind) Source() string { return k.source().String() }

// namer decides names in rounds: the author's, then the pinned, then each kind's
// natural name, and last a made-up one for those that lost.
type namer struct {
	*Provider
	registries map[string]*registry
	errs       []error
}

func (p *Provider) nameKinds() error {
	n := &namer{Provider: p, registries: map[string]*registry{}}
	var all []applicant
	for _, rule := range slices.Concat(p.rules.Resources, p.rules.DataSources) {
		all = append(all, n.applicant(rule))
	}
	// The shorter type wins, so that zone keeps its names beside zone_list and zones.
	slices.SortStableFunc(all, func(a, b applicant) int {
		return cmp.Or(compareBools(a.Rule.DataSource, b.Rule.DataSource), cmp.Compare(len(a.Rule.Type), len(b.Rule.Type)))
	})
	for _, c := range all {
		n.takeConfigured(c)
	}
	for _, c := range all {
		takePinned(c)
	}
	n.reserveRetired()
	for _, round := range []func(applicant){takeNaturalKind, n.inventKind, takeNaturalResources, n.inventResources} {
		for _, c := range all {
			round(c)
		}
	}
	for _, c := range all {
		if len(c.group.Kinds) == 0 {
			p.Groups = append(p.Groups, c.group)
		}
		c.group.Kinds = append(c.group.Kinds, c.Kind)
		c.group.goNames[c.Name] = true
	}
	return errors.Join(n.errs...)
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	default:
		return 1
	}
}

func (n *namer) registry(group string) *registry {
	if n.registries[group] == nil {
		n.registries[group] = newRegistry(&Group{Name: group, Dir: GroupDir(group, n.Name), goNames: map[string]bool{}})
	}
	return n.registries[group]
}

func (n *namer) applicant(rule *config.Rule) applicant {
	k := &Kind{Rule: rule, Version: cmp.Or(rule.Version, defaultVersion)}
	if rule.NamespacedVersion != k.Version {
		k.NamespacedVersion = rule.NamespacedVersion
	}
	k.pin, k.inferred = cmp.Or(n.pins.kinds[k.Source()], &KindPin{}), n.pins.inferred[k.Source()]
	group, kind := defaultNames(rule.Type, rule.DataSource)
	if n.naming != nil && rule.Inherited == nil {
		group, kind = n.naming(rule.Type, rule.DataSource)
	}
	if rule.Group != nil {
		group = *rule.Group
	} else if k.namesArePinned() {
		group = k.pin.Group
	}
	registry := n.registry(group)
	k.Group = registry.group
	k.plainFields = sync.OnceValue(func() []*node { return (&walker{}).resource(k) })
	k.topFields = sync.OnceValue(func() []*node { return (&walker{topOnly: true}).resource(k) })
	n.targets[k.source()] = k
	return applicant{Kind: k, registry: registry, wantedKind: kind}
}

// configuredNames is what the author's rule says of the kind's names.
func (k *Kind) configuredNames() string {
	var said []string
	if k.Rule.Group != nil {
		said = append(said, "group="+*k.Rule.Group)
	}
	if k.Rule.Kind != "" {
		said = append(said, "kind="+k.Rule.Kind)
	}
	if k.Rule.Plural != "" {
		said = append(said, "plural="+k.Rule.Plural)
	}
	return strings.Join(said, " ")
}

// namesArePinned is false once the author changes the rule, which is no accident.
func (k *Kind) namesArePinned() bool { return k.pin.Kind != "" && k.pin.Rule == k.configuredNames() }

func (n *namer) takeConfigured(c applicant) {
	const remedy = "%s: the %s %s is taken by %s; give one of them another %[2]s or group"
	if kind := c.Rule.Kind; kind != "" {
		if owner := c.kindOwner(kind); owner != "" {
			n.errs = append(n.errs, fmt.Errorf(remedy, c.Source(), "kind", kind, owner))
		} else {
			c.Name = kind
			c.takeKind(kind, c.Source())
		}
	}
	if plural := c.Rule.Plural; plural != "" {
		if c.takeResource(plural, c.Source()) {
			c.Plural = plural
		} else {
			n.errs = append(n.errs, fmt.Errorf(remedy, c.Source(), "plural", plural, c.resources[plural]))
		}
	}
}

// takePinned gives way only to the author's rule for another kind.
func takePinned(c applicant) {
	if !c.namesArePinned() {
		return
	}
	if c.Name == "" && c.kindOwner(c.pin.Kind) == "" {
		c.Name = c.pin.Kind
		c.takeKind(c.Name, c.Source())
	}
	if c.Name != c.pin.Kind {
		return
	}
	if c.Plural == "" && c.takeResource(c.pin.Plural, c.Source()) {
		c.Plural = c.pin.Plural
	}
	if singular := c.pin.singular(); c.takeResource(singular, c.Source()) {
		c.Singular = singular
	}
}

// reserveRetired keeps the names of kinds that were published and are not
// generated now, so that they never come to mean another resource.
func (n *namer) reserveRetired() {
	current := make(map[string]bool, len(n.targets))
	for s := range n.targets {
		current[s.String()] = true
	}
	for _, owner := range slices.Sorted(maps.Keys(n.pins.kinds)) {
		if pin := n.pins.kinds[owner]; !current[owner] && n.registry(pin.Group).kindOwner(pin.Kind) == "" {
			r := n.registry(pin.Group)
			r.takeKind(pin.Kind, owner)
			r.takeResource(pin.Plural, owner)
			r.takeResource(pin.singular(), owner)
		}
	}
}

func takeNaturalKind(c applicant) {
	if c.Name == "" && c.kindOwner(c.wantedKind) == "" {
		c.Name = c.wantedKind
		c.takeKind(c.Name, c.Source())
	}
}

func (n *namer) inventKind(c applicant) {
	for i := 1; c.Name == ""; i++ {
		if kind := fit(c.wantedKind+"Resource"+numbered(i), maxKind); c.kindOwner(kind) == "" {
			c.Name = kind
			c.takeKind(kind, c.Source())
		}
	}
	if owner := c.kindOwner(c.wantedKind); c.Rule.Kind == "" && owner != "" && owner != c.Source() {
		n.clash(c, "kind", c.Name, c.wantedKind, owner)
	}
}

func takeNaturalResources(c applicant) {
	if plural := pluralOf(c.Name); c.Plural == "" && c.takeResource(plural, c.Source()) {
		c.Plural = plural
	}
	if singular := strings.ToLower(c.Name); c.Singular == "" && c.takeResource(singular, c.Source()) {
		c.Singular = singular
	}
}

func (n *namer) inventResources(c applicant) {
	invent := func(name *string, suffix string) {
		for i := 1; *name == ""; i++ {
			if made := fit(strings.ToLower(c.Name)+suffix+numbered(i), maxLabel); c.takeResource(made, c.Source()) {
				*name = made
			}
		}
	}
	invent(&c.Plural, "resources")
	invent(&c.Singular, "resource")
	if wanted := pluralOf(c.Name); c.Rule.Plural == "" && c.Plural != wanted && c.resources[wanted] != "" {
		n.clash(c, "plural", c.Plural, wanted, c.resources[wanted])
	} else if wanted := strings.ToLower(c.Name); c.Singular != wanted && c.resources[wanted] != "" {
		n.clash(c, "singular", c.Singular, wanted, c.resources[wanted])
	}
}

func (n *namer) clash(c applicant, what, got, wanted, owner string) {
	n.Notes = append(n.Notes, Note{
		Topic: Clash, Resource: c.Source(),
		Text: fmt.Sprintf("the %s is %s, because %s clashes with a name of %s", what, got, wanted, owner),
	})
}
