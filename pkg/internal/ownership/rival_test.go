package ownership_test

import (
	"testing"
	"time"

	"github.com/planewright/planewright/pkg/internal/ownership"
)

func TestCompare(t *testing.T) {
	type scope = map[string]string
	seen := func(under, server string, s scope) ownership.Holder {
		return ownership.Holder{Under: under, Title: ownership.Title{Object: ownership.Object{Key: "key", Server: server, Scope: s}}}
	}
	north := scope{"region": "north"}
	for reason, c := range map[string]struct {
		a, b ownership.Holder
		want ownership.Likeness
	}{
		"one login":                  {seen("a", "", nil), seen("a", "", nil), ownership.Same},
		"another key":                {seen("a", "", nil), ownership.Holder{Under: "a"}, ownership.Different},
		"another region":             {seen("a", "", north), seen("a", "", scope{"region": "south"}), ownership.Different},
		"a region that one lacks":    {seen("a", "", north), seen("a", "", nil), ownership.Same},
		"two logins to one account":  {seen("a", "x", scope{"account_id": "1"}), seen("b", "y", scope{"account_id": "1"}), ownership.Same},
		"two logins to one project":  {seen("a", "", scope{"project": "p"}), seen("b", "", scope{"project": "p"}), ownership.Same},
		"two accounts":               {seen("a", "", scope{"account_id": "1"}), seen("b", "", scope{"account_id": "2"}), ownership.Different},
		"two servers":                {seen("a", "x", nil), seen("b", "y", nil), ownership.Different},
		"two logins to one server":   {seen("a", "x", north), seen("b", "x", north), ownership.Alike},
		"an account that one lacks":  {seen("a", "", scope{"account_id": "1"}), seen("b", "", nil), ownership.Alike},
		"a server that is a default": {seen("a", "x", nil), seen("b", "", nil), ownership.Alike},
	} {
		if there, back := ownership.Compare(c.a, c.b), ownership.Compare(c.b, c.a); there != c.want || back != c.want {
			t.Errorf("%s: got %d and %d, want %d", reason, there, back, c.want)
		}
	}
}

func holder(by ownership.Origin, since int64) ownership.Holder {
	return ownership.Holder{Title: ownership.Title{By: by, Since: time.Unix(since, 0), WasAbsent: by == ownership.Created, Managing: by.Owns()}}
}

func lapsed(h ownership.Holder) ownership.Holder {
	h.Title = h.Lapsed()
	return h
}

func TestYields(t *testing.T) {
	const created, adopted = ownership.Created, ownership.Adopted
	unproven := holder(created, 2)
	unproven.WasAbsent = false
	for reason, c := range map[string]struct {
		own, other      ownership.Holder
		same, lookAlike bool
	}{
		"an adoption of what is managed":            {holder(ownership.Named, 0), holder(created, 1), true, true},
		"one that was refused before":               {holder(ownership.Refused, 0), holder(adopted, 1), true, true},
		"the earlier manager":                       {holder(created, 1), holder(adopted, 2), false, false},
		"the later manager":                         {holder(adopted, 2), holder(created, 1), true, false},
		"its object was gone, and another made one": {holder(adopted, 1), holder(created, 2), true, false},
		"the one that made it":                      {holder(created, 2), holder(adopted, 1), false, false},
		"a create that only got the same ID":        {holder(created, 1), unproven, false, false},
		"the same, after a restore":                 {lapsed(unproven), holder(created, 1), false, false},
		"back after a handover":                     {lapsed(holder(created, 1)), holder(adopted, 2), true, true},
		"back beside an earlier adoption":           {lapsed(holder(adopted, 2)), holder(adopted, 1), true, false},
		"back beside a later create":                {lapsed(holder(created, 1)), holder(created, 2), true, false},
		"beside one that has come from a backup":    {holder(adopted, 2), lapsed(holder(created, 1)), false, false},
		"an adoption of what that one managed":      {holder(ownership.Named, 0), lapsed(holder(created, 1)), true, true},
	} {
		for likeness, want := range map[ownership.Likeness]bool{ownership.Same: c.same, ownership.Alike: c.lookAlike, ownership.Different: false} {
			if got := ownership.Yields(c.own, c.other, likeness); got != want {
				t.Errorf("%s, likeness %d: got %t", reason, likeness, got)
			}
		}
	}
}

func TestOfTwoManagersOfOneObjectExactlyOneYields(t *testing.T) {
	origins := []ownership.Origin{ownership.Created, ownership.Adopted, ownership.TakenOver}
	for _, first := range origins {
		for _, second := range origins {
			for since := range int64(3) {
				a, b := holder(first, 1), holder(second, since)
				if a.UID, b.UID = "a", "b"; ownership.Yields(a, b, ownership.Same) == ownership.Yields(b, a, ownership.Same) {
					t.Errorf("%s at 1 and %s at %d agree", first, second, since)
				}
			}
		}
	}
}
