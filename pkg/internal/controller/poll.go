package controller

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/providerconfig"
	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/plugin"
)

// A plan can depend on the clock, or on the cloud, so a whole pass comes at least this often.
const (
	maxPollsWithoutPlan = 5
	maxTimeWithoutPlan  = time.Hour
)

// steady is what a pass rested on that found nothing to do. While all of it holds, a poll
// needs only to read the cloud: the same state and the same spec give the same plan.
type steady struct {
	settings string
	// secrets are those that the pass read.
	secrets  []kube.KeptSecret
	interval time.Duration
	// polls is how many may yet go without a plan.
	polls int
	// state takes the place of the ledger's between polls.
	state lifecycle.Packed
}

// polled is what came of a poll without a plan.
type polled struct {
	// next is the time to the next poll, or zero if a whole pass is needed.
	next      time.Duration
	wasSteady bool
	// version and secrets are what a steady resource rested on, unless a target has changed since.
	version string
	secrets []kube.KeptSecret
	// reading is a change that it found, which the pass need not read again, with the state and the settings of that read.
	reading  *engine.Reading
	state    *lifecycle.Stored
	settings string
}

// noteShown spares the next pass the status, and lets the next polls go without a plan.
// An object that differs at each read would gain nothing by that.
func (e *external) noteShown(polledAgain bool) {
	m, a, interval := e.memory, e.assessment, e.pass.PollInterval()
	m.shown.version = e.pass.Visit.Stored.GetResourceVersion()
	if !e.pass.Idle || a.Action != engine.UpToDate || a.Drifted || !polledAgain || m.ledger.known.Claimed || !m.ledger.slot.Stored() || !e.inputs.watched {
		return
	}
	secrets, onlyRead := e.loop.Client.KeepSecrets(&e.pass.Visit)
	if !onlyRead {
		return
	}
	polls := min(maxPollsWithoutPlan, int(maxTimeWithoutPlan/interval)-1)
	if !e.polled.wasSteady && polls > 0 {
		// Resources that start together are not to plan together ever after.
		polls = rand.IntN(polls + 1) //nolint:gosec // Jitter is no secret.
	}
	if state, err := lifecycle.Pack(e.engine.Schema, m.ledger.known.State); err == nil {
		m.rest(&steady{settings: e.settings.Key, secrets: secrets, interval: interval, polls: polls, state: state})
	}
}

// rest leaves the state only in its packed form.
func (m *memory) rest(on *steady) { m.steady, m.ledger.known.State = on, lifecycle.State{} }

// wake undoes rest, and returns what the resource rested on, if anything. After an error there is no state, so a pass loads the record's.
func (m *memory) wake(kind *engine.Kind) (was *steady, err error) {
	if was, m.steady = m.steady, nil; was != nil {
		m.ledger.known.State, err = was.state.Unpack(kind.Schema)
	}
	return was, err
}

// poll only reads the cloud, if the resource is steady. It must come before each pass, since it wakes the memory.
func (c *controller) poll(ctx context.Context, key client.ObjectKey) (result polled) {
	m := c.loop.Recall(key)
	if m == nil {
		return result
	}
	targetChanged := m.targetChanged.Swap(false)
	was, err := m.wake(c.engine)
	if result.wasSteady = was != nil; was == nil || err != nil || targetChanged {
		return result
	}
	if result.version, result.secrets = m.shown.version, was.secrets; was.polls <= 0 {
		return result
	}
	ctx, cancel := context.WithTimeout(ctx, passTimeout)
	defer cancel()
	mg, known := c.loop.Peek(ctx, key), &m.ledger.known
	if mg.GetResourceVersion() != m.shown.version || m.ledger.slot.MayHaveChanged(ctx) || !c.loop.Client.SecretsAreAt(ctx, was.secrets) {
		return result
	}
	if m.ledger.mayBeContested(ctx) {
		return result
	}
	if c.Configs.HandWritten.Variant != nil {
		// The author's function must not get the cache's own copy.
		mg = kube.Copy(mg)
	}
	settings, err := c.Configs.Resolve(ctx, mg)
	if err != nil || settings.Key != was.settings || settings.Identity != known.Record.SeenUnder {
		return result
	}
	loan, err := c.Pool.Acquire(ctx, settings.Key, settings.Value)
	if err != nil {
		return result
	}
	defer loan.Release()
	var unchanged bool
	r := &engine.Reading{}
	target := c.engine.Resource(loan.Provider(), func(d plugin.Diagnostic) { r.Warnings = append(r.Warnings, d) })
	if r.State, unchanged, r.Err = target.Poll(ctx, known.State, &m.shown.memo); !unchanged {
		result.reading, result.state, result.settings = r, known.Record.State, settings.Key
		return result
	}
	c.loop.LogIdle(mg, false)
	m.rest(was)
	was.polls--
	return polled{next: c.untilPoll(m, mg, settings, was.interval)}
}

// untilPoll goes by the ProviderConfig and not by its settings, which change with each token.
func (c *controller) untilPoll(m *memory, mg resource.Managed, settings *providerconfig.Settings, interval time.Duration) time.Duration {
	return c.Timetable.Wait(&m.seat, reconciler.ConfigOf(mg)+settings.Variant, time.Now(), interval)
}

// targetChanged asks for a whole pass.
func (c *controller) targetChanged(key client.ObjectKey) {
	if m := c.loop.Recall(key); m != nil {
		m.targetChanged.Store(true)
	}
	c.loop.Wake(key)
}
