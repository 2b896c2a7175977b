package cloud_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/planewright/planewright/internal/sandbox/cloud"
)

var creates = cloud.Match{Op: cloud.Create}

func start(t *testing.T) (*cloud.Cloud, cloud.Account, cloud.Client) {
	c := cloud.Start()
	t.Cleanup(c.Close)
	return c, c.Account("alice"), cloud.Client{Endpoint: c.URL, Token: "alice:one"}
}

func create(ctx context.Context, client cloud.Client) (cloud.Reply, error) {
	return client.Do(ctx, cloud.Create, "thing", "a", cloud.Fields{"name": "a", "password": "hunter2"})
}

func TestFailedCreates(t *testing.T) {
	for name, test := range map[string]struct {
		fault   cloud.Fault
		objects int
		id      string
		message string
	}{
		"before":         {cloud.Fault{Error: "no"}, 0, "", "no"},
		"after":          {cloud.Fault{Error: "no", After: true}, 1, "", "no"},
		"after, with ID": {cloud.Fault{Error: "no", After: true, WithID: true}, 1, "a", "no"},
		"quoting":        {cloud.Fault{Error: "no", Quote: true}, 0, "", `no (token alice:one, request {"name":"a","password":"hunter2"})`},
	} {
		t.Run(name, func(t *testing.T) {
			_, account, client := start(t)
			account.Inject(creates, test.fault)
			reply, err := create(t.Context(), client)
			if err == nil || err.Error() != test.message || reply.Object.ID != test.id || len(account.Objects("")) != test.objects {
				t.Errorf("got ID %q, error %v and %d objects", reply.Object.ID, err, len(account.Objects("")))
			}
		})
	}
}

func TestHeldCreates(t *testing.T) {
	for name, test := range map[string]struct {
		after      bool
		end        func(*cloud.Rule)
		held, last int
		fails      bool
	}{
		"before, released": {false, (*cloud.Rule).Release, 0, 1, false},
		"before, dropped":  {false, (*cloud.Rule).Drop, 0, 0, true},
		"after, released":  {true, (*cloud.Rule).Release, 1, 1, false},
		"after, dropped":   {true, (*cloud.Rule).Drop, 1, 1, true},
	} {
		t.Run(name, func(t *testing.T) {
			_, account, client := start(t)
			rule := account.Inject(creates, cloud.Fault{Hold: true, After: test.after})
			done := make(chan error)
			go func() {
				_, err := create(t.Context(), client)
				done <- err
			}()
			<-rule.Reached()
			held := len(account.Objects(""))
			test.end(rule)
			err := <-done
			if last := len(account.Objects("")); held != test.held || last != test.last || (err != nil) != test.fails {
				t.Errorf("%d objects while held and %d after, error %v", held, last, err)
			}
		})
	}
}

func TestARuleHitsOnlyTheCallsThatItCounts(t *testing.T) {
	c, account, client := start(t)
	account.Put("thing", "a", cloud.Fields{"name": "first"})
	c.Account("bob").Inject(cloud.Match{}, cloud.Fault{Miss: true})
	account.Inject(cloud.Match{Name: "second"}, cloud.Fault{Miss: true})
	rule := account.Inject(cloud.Match{Op: cloud.Read, Name: "first"}, cloud.Fault{Miss: true, Skip: 1, Times: 2})
	for i, want := range []bool{false, true, true, false} {
		if reply, err := client.Do(t.Context(), cloud.Read, "thing", "a", nil); err != nil || reply.NotFound != want {
			t.Errorf("read %d: not found %v, error %v", i, reply.NotFound, err)
		}
	}
	if rule.Hits() != 2 || account.Count(cloud.Read, "thing") != 4 || account.Writes() != 0 {
		t.Errorf("%d hits in the calls %v", rule.Hits(), account.Calls(cloud.Match{}))
	}
}

func TestAnInvisibleObjectStillTakesItsName(t *testing.T) {
	_, account, client := start(t)
	account.Inject(creates, cloud.Fault{Invisible: time.Hour})
	if _, err := create(t.Context(), client); err != nil {
		t.Fatal(err)
	}
	read, _ := client.Do(t.Context(), cloud.Read, "thing", "a", nil)
	list, _ := client.Do(t.Context(), cloud.List, "thing", "", nil)
	_, err := create(t.Context(), client)
	if !read.NotFound || len(list.Objects) > 0 || err == nil || !strings.Contains(err.Error(), "already exists") {
		t.Errorf("read %v, list %v, second create %v", read, list, err)
	}
}

func TestARevokedTokenLeavesTheAccountOpen(t *testing.T) {
	c, _, client := start(t)
	c.Revoke(client.Token)
	if _, err := create(t.Context(), client); err == nil {
		t.Error("a revoked token worked")
	}
	client.Token = "alice:two"
	if _, err := create(t.Context(), client); err != nil {
		t.Error(err)
	}
}
