package kube

import (
	"encoding/json"
	"fmt"
	"reflect"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/codec"
)

// Part is a place in a generated type, as a path of Go field names.
type Part []string

// The parts that the runtime reads and writes.
var (
	Spec         = Part{"Spec"}
	ForProvider  = Part{"Spec", "ForProvider"}
	InitProvider = Part{"Spec", "InitProvider"}
	AtProvider   = Part{"Status", "AtProvider"}
	status       = Part{"Status"}
	conditions   = Part{"Status", "Conditions"}
	generation   = Part{"Status", "ObservedGeneration"}
)

func (p Part) of(object client.Object) reflect.Value {
	v := reflect.ValueOf(object).Elem()
	for _, name := range p {
		if v = v.FieldByName(name); !v.IsValid() {
			break
		}
	}
	return v
}

// Get returns the part as JSON. It is empty where the type has no such part.
func (p Part) Get(object client.Object) (map[string]any, error) {
	v := p.of(object)
	if !v.IsValid() || v.IsZero() {
		return map[string]any{}, nil
	}
	data, err := json.Marshal(v.Addr().Interface())
	if err != nil {
		return nil, fmt.Errorf("encoding %s: %w", p[len(p)-1], err)
	}
	parsed, err := codec.Parse(data)
	fields, _ := parsed.(map[string]any)
	return fields, err
}

// Set replaces the part.
func (p Part) Set(object client.Object, fields map[string]any) error {
	v := p.of(object)
	data, err := json.Marshal(fields)
	if err == nil {
		v.SetZero()
		err = json.Unmarshal(data, v.Addr().Interface())
	}
	if err != nil {
		return fmt.Errorf("setting %s: %w", p[len(p)-1], err)
	}
	return nil
}
