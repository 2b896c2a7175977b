package merge

import "testing"

func TestUnmet(t *testing.T) {
	for reason, c := range map[string]struct{ asked, held, want string }{
		"no blocks where there are some":  {`'rules': [], 'items': []`, `'rules': [{'a': 1}], 'items': [{'a': 1}]`, "items rules"},
		"blocks that are left out":        {``, `'rules': [{'a': 1}]`, ""},
		"no blocks, and one of zeros":     {`'one': []`, `'one': [{'a': 0, 'set': []}]`, ""},
		"one empty block, and none":       {`'rules': [{}]`, `'rules': []`, ""},
		"empty collections":               {`'set': [], 'tags': {}`, `'set': ['a'], 'tags': {'a': 'b'}`, "set tags"},
		"empty text":                      {`'string': ''`, `'string': 'a'`, "string"},
		"text that is spelt another way":  {`'string': 'A'`, `'string': 'a'`, ""},
		"members that the cloud adds":     {`'set': ['a'], 'tags': {'a': 'b'}`, `'set': ['a', 'b'], 'tags': {'a': 'b', 'c': 'd'}`, ""},
		"another number and bool":         {`'number': 0, 'bool': false`, `'number': 2, 'bool': true`, "bool number"},
		"a number that is rounded":        {`'number': 0.1`, `'number': 0.10000000149011612`, ""},
		"what cannot be read":             {`'number': 1, 'bool': true, 'rules': []`, ``, ""},
		"inside blocks":                   {`'single': {'set': []}, 'named': {'k': {'a': 1}}`, `'single': {'set': ['a']}, 'named': {'k': {'a': 2}}`, "named[k].a single.set"},
		"an item of a list, by its index": {`'items': [{'a': 1}, {'a': 2}]`, `'items': [{'a': 1}, {'a': 3}]`, "items[1].a"},
		"items in another order":          {`'items': [{'a': 1}, {'a': 2}]`, `'items': [{'a': 2}, {'a': 1}]`, ""},
		"an item of a set, by the set":    {`'rules': [{'a': 1}, {'a': 2}]`, `'rules': [{'a': 1}, {'a': 3}]`, "rules"},
		"a tuple that agrees":             {`'tuple': [1, 2]`, `'tuple': [1, 2]`, ""},
	} {
		if got := pathsText(Unmet(body, value(t, c.asked), value(t, c.held))); got != c.want {
			t.Errorf("%s: got %q, want %q", reason, got, c.want)
		}
	}
}
