package model

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/planewright/planewright/config"
)

// MoveTo notes the edition of this run. A repo cannot go back, since that would take published fields away.
func (p *Pins) MoveTo(edition int) error {
	if max(edition, 1) < p.edition {
		return fmt.Errorf("this repo was published in edition %d, and cannot go back: put `edition: %[1]d` in its configuration", p.edition)
	}
	p.edition = edition
	return nil
}

// Inferred returns what was inferred of a kind in earlier runs, and whether the kind was published at all.
func (p *Pins) Inferred(rule *config.Rule) (_ config.Resource, published bool) {
	pin := p.kinds[source{rule.Type, rule.DataSource}.String()]
	if pin == nil {
		return config.Resource{}, false
	}
	return *cmp.Or(pin.Inferred, &config.Resource{}), true
}

// SetInferred must precede NewProvider.
func (p *Pins) SetInferred(rule *config.Rule, inferred config.Resource) {
	if p.inferred == nil {
		p.inferred = map[string]*config.Resource{}
	}
	if !reflect.ValueOf(inferred).IsZero() {
		p.inferred[source{rule.Type, rule.DataSource}.String()] = &inferred
	}
}

// ProviderInferred is Inferred for the provider's own arguments. The caller may add to it.
func (p *Pins) ProviderInferred() (_ *map[string]config.Field, published bool) {
	return &p.providerInferred, len(p.kinds) > 0
}
