package store

import (
	"errors"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/record"
)

const (
	key      = "key"
	patience = time.Minute
)

func claimedBy(name string) error { return ClaimedError{"Bucket.example.org/team/" + name} }

func (c *cluster) claim(name string) error { return c.slot(name).Claim(c.t.Context(), key, patience) }

func (c *cluster) holds(name string) bool {
	c.t.Helper()
	holds, err := c.slot(name).Holds(c.t.Context(), key)
	must(c.t, err)
	return holds
}

// withClaimOfA runs a test on a fake clock, from the moment at which the resource a took the key.
func withClaimOfA(t *testing.T, test func(*testing.T, *cluster)) {
	synctest.Test(t, func(t *testing.T) {
		c := newCluster(t)
		must(t, c.claim("a"))
		test(t, c)
	})
}

func TestAClaimKeepsOthersFromItsKeyAlone(t *testing.T) {
	withClaimOfA(t, func(t *testing.T, c *cluster) {
		wantError(t, c.claim("b"), claimedBy("a"))
		equal(t, "a and b hold it", []bool{c.holds("a"), c.holds("b")}, []bool{true, false})
		must(t, c.slot("b").Claim(t.Context(), "another", patience))
	})
}

func TestTakeover(t *testing.T) {
	creating := func(time.Time) record.Record { return record.Record{Claim: key, Intent: &record.Intent{}} }
	createdAgo := func(d time.Duration) func(time.Time) record.Record {
		return func(now time.Time) record.Record { return record.Record{Claim: key, Created: now.Add(-d)} }
	}
	for name, tc := range map[string]struct {
		age    time.Duration
		record func(now time.Time) record.Record
		taken  bool
	}{
		"young, no record":        {patience - time.Second, nil, false},
		"old, no record":          {patience, nil, true},
		"old, a create":           {time.Hour, creating, false},
		"old, a young object":     {time.Hour, createdAgo(patience - time.Second), false},
		"old, an old object":      {time.Hour, createdAgo(patience), true},
		"old, nothing was made":   {time.Hour, func(time.Time) record.Record { return record.Record{Claim: key} }, true},
		"old, a Workspace":        {time.Hour, func(time.Time) record.Record { return record.Record{Claim: key, Workspace: &record.Workspace{}} }, false},
		"old, another key's turn": {time.Hour, func(time.Time) record.Record { return record.Record{Claim: "another", Intent: &record.Intent{}} }, true},
		"old, a create of unknown outcome": {time.Hour, func(now time.Time) record.Record {
			return record.Record{Claim: key, Intent: &record.Intent{Ended: now.Add(-time.Hour)}}
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			withClaimOfA(t, func(t *testing.T, c *cluster) {
				if time.Sleep(tc.age); tc.record != nil {
					c.saved("a", tc.record(time.Now()))
				}
				want := claimedBy("a")
				if tc.taken {
					want = nil
				}
				wantError(t, c.claim("b"), want)
				equal(t, "a and b hold it", []bool{c.holds("a"), c.holds("b")}, []bool{!tc.taken, tc.taken})
			})
		})
	}
}

func TestACorruptRecordDoesNotKeepAClaim(t *testing.T) {
	withClaimOfA(t, func(t *testing.T, c *cluster) {
		c.put(c.slot("a"), []byte("garbage"))
		time.Sleep(patience)
		must(t, c.claim("b"))
		equal(t, "b holds it", c.holds("b"), true)
	})
}

func TestARecordOfALaterFormatKeepsItsClaim(t *testing.T) {
	withClaimOfA(t, func(t *testing.T, c *cluster) {
		c.put(c.slot("a"), laterFormat(t))
		time.Sleep(patience)
		wantError(t, c.claim("b"), record.ErrNewerFormat)
		equal(t, "a holds it", c.holds("a"), true)
	})
}

func TestAClaimThatCannotBeReadIsNeitherTakenNorLost(t *testing.T) {
	withClaimOfA(t, func(t *testing.T, c *cluster) {
		time.Sleep(patience)
		for _, call := range []func() error{
			func() error { return c.claim("b") },
			func() error { return c.slot("a").Renew(t.Context(), key) },
			func() error { return c.slot("a").Release(t.Context(), key) },
		} {
			c.failOnce("get", errDown)
			wantError(t, call(), errDown)
		}
		equal(t, "a holds it", c.holds("a"), true)
	})
}

func TestAClaimThatIsReleasedDuringATakeoverIsTaken(t *testing.T) {
	withClaimOfA(t, func(t *testing.T, c *cluster) {
		c.once("get", func(send func() error) error {
			must(t, c.slot("a").Release(t.Context(), key))
			return send()
		})
		must(t, c.claim("b"))
		equal(t, "b holds it", c.holds("b"), true)
	})
}

func TestTheHolderMakesItsClaimYoungAgain(t *testing.T) {
	for name, renew := range map[string]func(*cluster) error{
		"by Renew": func(c *cluster) error { return c.slot("a").Renew(c.t.Context(), key) },
		"by Claim": func(c *cluster) error { return c.claim("a") },
	} {
		t.Run(name, func(t *testing.T) {
			withClaimOfA(t, func(t *testing.T, c *cluster) {
				time.Sleep(patience / 2)
				must(t, renew(c))
				time.Sleep(patience / 2)
				wantError(t, c.claim("b"), claimedBy("a"))
			})
		})
	}
}

func TestRenewDoesNotTakeBackALostClaim(t *testing.T) {
	withClaimOfA(t, func(t *testing.T, c *cluster) {
		time.Sleep(patience)
		must(t, c.claim("b"))
		wantError(t, c.slot("a").Renew(t.Context(), key), claimedBy("b"))

		must(t, c.slot("b").Release(t.Context(), key))
		_, lost := errors.AsType[ClaimedError](c.slot("a").Renew(t.Context(), key))
		equal(t, "a claim that is gone counts as lost", lost, true)
		equal(t, "a holds it", c.holds("a"), false)
	})
}

func TestOnlyTheHolderReleasesAClaim(t *testing.T) {
	withClaimOfA(t, func(t *testing.T, c *cluster) {
		must(t, c.slot("b").Release(t.Context(), key))
		wantError(t, c.claim("b"), claimedBy("a"))
		for range 2 {
			must(t, c.slot("a").Release(t.Context(), key))
		}
		must(t, c.claim("b"))
	})
}

func TestReleasingNoKeyCostsNoRequest(t *testing.T) {
	c := newCluster(t)
	c.failOnce("get", errDown)
	must(t, c.slot("a").Release(t.Context(), ""))
}

func TestATakeoverBetweenTheHoldersReadAndWriteStands(t *testing.T) {
	for verb, call := range map[string]func(*cluster) error{
		"update": func(c *cluster) error { return c.slot("a").Renew(c.t.Context(), key) },
		"delete": func(c *cluster) error { return c.slot("a").Release(c.t.Context(), key) },
	} {
		t.Run(verb, func(t *testing.T) {
			withClaimOfA(t, func(t *testing.T, c *cluster) {
				time.Sleep(patience)
				c.once(verb, func(send func() error) error {
					must(t, c.claim("b"))
					return send()
				})
				equal(t, "it is a conflict", kerrors.IsConflict(call(c)), true)
				equal(t, "b holds it", c.holds("b"), true)
			})
		})
	}
}

func TestOfRacingTakersExactlyOneWins(t *testing.T) {
	for name, decisive := range map[string]string{"a free key": "create", "an old claim": "update"} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				c := newCluster(t)
				if decisive == "update" {
					must(t, c.claim("a"))
					time.Sleep(patience)
				}
				// All have decided to take it before any of them writes.
				start := make(chan struct{})
				c.intercept = func(verb string, object client.Object, send func() error) error {
					if _, isClaim := object.(*coordinationv1.Lease); isClaim && verb == decisive {
						<-start
					}
					return send()
				}
				errs := make([]error, 8)
				var takers sync.WaitGroup
				for i := range errs {
					takers.Go(func() { errs[i] = c.claim(fmt.Sprint(i)) })
				}
				synctest.Wait()
				close(start)
				takers.Wait()

				winners := 0
				for i, err := range errs {
					if equal(t, "a taker holds it", c.holds(fmt.Sprint(i)), err == nil); err == nil {
						winners++
					}
				}
				equal(t, "winners", winners, 1)
			})
		})
	}
}
