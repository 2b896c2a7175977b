package cloud

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"
)

// Object is something in the cloud.
type Object struct {
	// Type is the Terraform resource type.
	Type string
	ID   string
	// Serial tells an object from an earlier one with the same ID.
	Serial int
	// Key is a secret that the cloud's API returns from the create only.
	Key    string
	Fields Fields

	visibleAt time.Time
}

// Name is the name field, which every type has.
func (o Object) Name() string { return o.Fields.String("name") }

func (o *Object) clone() Object {
	c := *o
	c.Fields = o.Fields.clone()
	return c
}

func (o *Object) set(fields Fields) { maps.Copy(o.Fields, fields.clone()) }

// Fields are JSON values under their Terraform names. Those that come from the
// cloud hold numbers as json.Number.
type Fields map[string]any

// UnmarshalJSON keeps numbers exact.
func (f *Fields) UnmarshalJSON(data []byte) error {
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	return d.Decode((*map[string]any)(f))
}

// String is a string, number or bool as text, or "" if it is not set.
func (f Fields) String(name string) string {
	if f[name] == nil {
		return ""
	}
	return fmt.Sprint(f[name])
}

// Strings is a list or set of strings, sorted.
func (f Fields) Strings(name string) []string {
	items, _ := f[name].([]any)
	var sorted []string
	for _, item := range items {
		sorted = append(sorted, fmt.Sprint(item))
	}
	slices.Sort(sorted)
	return sorted
}

// Map is a map or an object.
func (f Fields) Map(name string) Fields {
	m, _ := f[name].(map[string]any)
	return m
}

// Blocks is a list or set of objects.
func (f Fields) Blocks(name string) []Fields {
	items, _ := f[name].([]any)
	var blocks []Fields
	for _, item := range items {
		block, _ := item.(map[string]any)
		blocks = append(blocks, block)
	}
	return blocks
}

// JSON is all the fields, with sorted keys.
func (f Fields) JSON() string {
	data, err := json.Marshal(f)
	if err != nil {
		panic(fmt.Sprintf("fields must be JSON values: %v", err))
	}
	return string(data)
}

func (f Fields) clone() Fields {
	var c Fields
	_ = c.UnmarshalJSON([]byte(f.JSON())) // it was marshalled just now
	return c
}
