package tfstate

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

// Address is that of an instance. All but its keys are identifiers, so Block is safe to write into a configuration.
type Address struct {
	Modules  []Step
	Type     string
	Resource Step
}

// Step is a module call or a resource, with the key of count or for_each as it is written between brackets.
type Step struct{ Name, Key string }

const identifier = `[\p{L}_][\p{L}\p{N}\p{M}_-]*`

var (
	isIdentifier = regexp.MustCompile(`^` + identifier + `$`)
	moduleStep   = regexp.MustCompile(`^module\.(` + identifier + `)(?:\[(\d+|"(?:\\.|[^"\\])*")\])?(?:\.|$)`)
)

func newAddress(module, resourceType, name string, key json.RawMessage) (Address, error) {
	a := Address{Type: resourceType, Resource: Step{Name: name}}
	if key = given(key); key != nil && key[0] == '"' {
		a.Resource.Key = fmt.Sprintf("%q", plain(key))
	} else {
		a.Resource.Key = string(key)
	}
	rest := module
	for match := moduleStep.FindStringSubmatch(rest); match != nil; match = moduleStep.FindStringSubmatch(rest) {
		a.Modules, rest = append(a.Modules, Step{match[1], match[2]}), rest[len(match[0]):]
	}
	if rest != "" || !isIdentifier.MatchString(resourceType) || !isIdentifier.MatchString(name) {
		return Address{}, fmt.Errorf("%q is not the address of a resource", strings.TrimPrefix(module+"."+resourceType+"."+name, "."))
	}
	return a, nil
}

func (s Step) String() string {
	if s.Key == "" {
		return s.Name
	}
	return s.Name + "[" + s.Key + "]"
}

func (a Address) String() string { return a.join(Step.String) }

// Block is the address without its keys: that of the resource in the configuration.
func (a Address) Block() string { return a.join(func(s Step) string { return s.Name }) }

func (a Address) join(write func(Step) string) string {
	var text strings.Builder
	for _, module := range a.Modules {
		text.WriteString("module." + write(module) + ".")
	}
	return text.String() + a.Type + "." + write(a.Resource)
}
