package naming

import (
	"strings"

	"github.com/planewright/planewright/pkg/schema"
)

// The schema cannot tell security_group from sqs_queue. That takes a little English.
var (
	// modifiers begin a compound, and are not the whole name of a service.
	modifiers = setOf(`access active api app application capacity cloud custom data default dev disk elastic function global
		key launch linux load local log main management network point policy private public rate resource restore role route
		security service site source static system user virtual web windows`)
	// brands are the modifiers that begin the name of a service even if it has only one thing.
	brands = setOf(`cloud data elastic`)
	// heads end a compound, and say little without the word before them.
	heads = setOf(`account acl address balancer binding class configuration gateway group interface ip key log map pair policy
		range rule set table template`)
	// serviceEndings end the name of a service.
	serviceEndings = setOf(`ai center directory engine manager platform`)
)

// isModifier takes participles too, such as managed and shared.
func isModifier(word string) bool {
	return modifiers[word] || len(word) > 5 && strings.HasSuffix(word, "ed")
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

const (
	// minServicePercent of the resources must seem to be in a service. With fewer,
	// the provider names things only, and what looks like a service is a coincidence.
	// So it is if the services have fewer than one and a half resources each.
	minServicePercent = 60
	// minProductSize resources that start with one compound, such as key_vault, make it a service.
	minProductSize = 10
	// maxServiceWords keeps a thing with a long name and two variants from being a service.
	maxServiceWords = 3
)

// prefix is the first words of some resources, after the provider's name.
type prefix struct {
	next map[string]*prefix
	// resources counts those that start with the prefix, and isResource says that one is no more than it.
	resources  int
	isResource bool
}

func (p *prefix) add(words []string) {
	for _, word := range words {
		if p.next == nil {
			p.next = map[string]*prefix{}
		}
		if p.next[word] == nil {
			p.next[word] = &prefix{}
		}
		p = p.next[word]
		p.resources++
	}
	p.isResource = true
}

// compounds counts the heads that make a resource of the prefix.
func (p *prefix) compounds() (count int) {
	for word, next := range p.next {
		if heads[word] && next.isResource {
			count++
		}
	}
	return count
}

// services knows where the names of a provider's services end.
type services struct {
	root prefix
	// dataSources has those of one word. Each is a thing, and so no service.
	dataSources map[string]bool
}

func findServices(s *schema.Provider) *services {
	found := &services{dataSources: map[string]bool{}}
	for terraformType := range s.DataSources {
		if words := parse(terraformType).words; len(words) == 1 {
			found.dataSources[words[0]] = true
		}
	}
	var resources [][]string
	for terraformType := range s.Resources {
		words := parse(terraformType).words
		found.root.add(words)
		resources = append(resources, words)
	}
	inService, names := 0, map[string]bool{}
	for _, words := range resources {
		if length := found.length(words); length > 0 {
			inService++
			names[strings.Join(words[:length], "_")] = true
		}
	}
	if 100*inService < minServicePercent*len(resources) || 2*inService < 3*len(names) {
		return &services{}
	}
	return found
}

// length returns how many of a type's words name its service, which is 0 if it has none.
func (s *services) length(words []string) int {
	if len(words) < 2 {
		return 0
	}
	switch first := s.root.next[words[0]]; {
	case first == nil || first.isResource:
		return 0
	case isModifier(words[0]):
		return lengthAfterModifier(first.next[words[1]], words)
	case s.dataSources[words[0]], len(first.next) <= 2 && first.compounds() == len(first.next):
		return 0
	default:
		return max(1, sharedLength(first, words, 1))
	}
}

// lengthAfterModifier tells a service, as in service_directory_endpoint, from a thing, as in service_account_key.
func lengthAfterModifier(pair *prefix, words []string) int {
	switch {
	case pair == nil:
		return 0
	case pair.isResource && pair.resources >= minProductSize:
		return 2
	case pair.isResource, isModifier(words[1]) && pair.compounds() > 0:
		return 0
	case brands[words[0]] || endsService(pair, words[1]):
		return max(2, sharedLength(pair, words, 2))
	default:
		return sharedLength(pair, words, 2)
	}
}

// sharedLength follows the words that all resources with a prefix of this length
// have next, as in access_context_manager. It is 0 if none of them ends a service.
func sharedLength(p *prefix, words []string, length int) (longest int) {
	for i := length; i < min(len(words)-1, maxServiceWords) && len(p.next) == 1; i++ {
		if p = p.next[words[i]]; p == nil || p.isResource {
			break
		}
		if endsService(p, words[i]) {
			longest = i + 1
		}
	}
	return longest
}

func endsService(p *prefix, lastWord string) bool { return len(p.next) > 1 || serviceEndings[lastWord] }
