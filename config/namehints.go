package config

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
)

// NameHints guide the inference of groups and kinds. They apply to resources and
// data sources alike, and one that fits no type is passed over.
//
// A prefix is the first words of a type, such as aws_db, or all of them. Of the
// prefixes in Services and Groups that fit a type, the longest decides.
type NameHints struct {
	// Services gives the group for a prefix, which is left out of the kind: with
	// aws_db as rds, aws_db_instance is Instance. The empty group is the root group.
	Services map[string]string `json:"services,omitempty"`
	// Groups lists, for a group, the prefixes that stay in the kind: with aws_vpc
	// under ec2, aws_vpc_endpoint is VPCEndpoint. Such a prefix fits its plural too.
	Groups map[string][]string `json:"groups,omitempty"`
	// Kinds gives the kind for a whole type. A data source's gets Data after it.
	Kinds map[string]string `json:"kinds,omitempty"`
	// Words are written in a kind as they are here, such as OAuth or GPG.
	Words []string `json:"words,omitempty"`
}

var (
	typePrefixSyntax = syntax{regexp.MustCompile(`^[^_*\s]+(_+[^_*\s]+)*$`), "whole words from the start of a type, such as aws_db"}
	wordSyntax       = syntax{regexp.MustCompile(`^[A-Z][A-Za-z0-9]*$`), "one word that starts with a capital letter, such as OAuth"}
)

func (h NameHints) check(r *resolver) {
	at := place{"nameHints"}
	require := func(at place, s syntax, text string) {
		if text == "" {
			r.fail(at, errors.New("must be "+s.rule))
		}
		r.fail(at, s.check(text))
	}
	listedAt := map[string]place{}
	checkPrefix := func(at place, prefix string) {
		require(at, typePrefixSyntax, prefix)
		if first, listed := listedAt[prefix]; listed {
			r.fail(at, fmt.Errorf("is already at %s; keep one of them", first))
		}
		listedAt[prefix] = at
	}
	for prefix, group := range h.Services {
		checkPrefix(at.in("services", prefix), prefix)
		r.fail(at.in("services", prefix), groupSyntax.check(group))
	}
	for _, group := range slices.Sorted(maps.Keys(h.Groups)) {
		r.fail(at.in("groups", group), groupSyntax.check(group))
		for _, prefix := range h.Groups[group] {
			checkPrefix(at.in("groups", group, prefix), prefix)
		}
	}
	for terraformType, kind := range h.Kinds {
		require(at.in("kinds", terraformType), kindSyntax, kind)
	}
	for _, word := range h.Words {
		require(at.in("words", word), wordSyntax, word)
	}
}
