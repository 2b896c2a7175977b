package controller

import (
	"context"
	"math/rand/v2"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/state"
	"github.com/planewright/planewright/pkg/plugin"
)

// A plan can depend on the clock, or on the cloud, so a whole pass comes at least this often.
const (
	maxQuietPolls = 5
	maxQuiet      = time.Hour
)

// calm is what a pass rested on that found nothing to do. While all of it holds, a poll
// needs only to read the cloud: the same state and the same spec give the same plan.
type calm struct {
	version, settings string
	// secrets has the version of each Secret that the pass read.
	secrets  map[client.ObjectKey]string
	interval time.Duration
	polls    int
}

// reading is what a quiet poll got from the cloud, for the pass that it gave way to.
type reading struct {
	state    lifecycle.State
	err      error
	warnings []plugin.Diagnostic
	// The record and the settings that it was made with.
	record   *state.Record
	settings string
}

// noteCalm lets the next polls be quiet. An object that differs at each read would gain nothing by that.
func (p *pass) noteCalm(interval time.Duration) {
	m := p.memory
	secrets, onlyRead := p.visit.SecretVersions()
	if !p.upToDate || p.drifted || p.problem != nil || p.wakeAfter != 0 || interval == 0 || m.claimed || !m.slot.Stored() || !onlyRead || !p.inputs.watched {
		return
	}
	polls := min(maxQuietPolls, int(maxQuiet/interval)-1)
	if !p.wasCalm && polls > 0 {
		// Resources that start together are not to plan together ever after.
		polls = rand.IntN(polls + 1) //nolint:gosec // Jitter is no secret.
	}
	m.calm = &calm{version: m.shownIn, settings: m.settings.Key, secrets: secrets, interval: interval, polls: polls}
}

// pollQuietly returns the time to the next poll, or zero if a whole pass is needed.
func (p *pass) pollQuietly(ctx context.Context) time.Duration {
	m := p.recall(p.key)
	if m == nil {
		return 0
	}
	was, stirred := m.calm, m.stirred.Swap(false)
	if m.calm, p.wasCalm = nil, was != nil; was == nil || was.polls <= 0 || stirred {
		return 0
	}
	ctx, cancel := context.WithTimeout(ctx, passTimeout)
	defer cancel()
	mg := p.Peek(ctx, p.key)
	if mg.GetResourceVersion() != was.version || m.slot.MayHaveChanged(ctx) || !p.Client.SecretsAreAt(ctx, was.secrets) {
		return 0
	}
	if p.Configs.HandWritten.Variant != nil {
		// The author's function must not get the cache's own copy.
		mg = kube.Copy(mg)
	}
	settings, err := p.Configs.Resolve(ctx, mg)
	if err != nil || settings.Key != was.settings || settings.Identity != m.record.SeenUnder {
		return 0
	}
	lease, err := p.Pool.Acquire(ctx, settings.Key, settings.Value)
	if err != nil {
		return 0
	}
	defer lease.Release()
	var unchanged bool
	r := &reading{record: m.record, settings: settings.Key}
	target := p.resourceOf(lease, func(d plugin.Diagnostic) { r.warnings = append(r.warnings, d) })
	if r.state, unchanged, r.err = target.Poll(ctx, m.state, &m.memo); !unchanged {
		p.reading = r
		return 0
	}
	p.Options.Logger.Debug("External resource is up to date", "request", p.key, "uid", m.uid, "planned", false)
	m.calm = was
	was.polls--
	return was.interval
}

// stir asks for a whole pass.
func (c *controller) stir(key client.ObjectKey) {
	if m := c.recall(key); m != nil {
		m.stirred.Store(true)
	}
	c.Wake(key)
}

// read reads the external object, unless this reconcile just has.
func (p *pass) read(ctx context.Context, prior lifecycle.State) (lifecycle.State, error) {
	r := p.reading
	if p.reading = nil; r != nil && r.record == p.memory.record && r.settings == p.memory.settings.Key {
		for _, warning := range r.warnings {
			p.voice.diagnostic(warning)
		}
		return r.state, r.err
	}
	return p.resource.Refresh(ctx, prior)
}
