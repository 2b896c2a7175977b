// Echo is built inside a generated repo. It reads objects as JSON, takes each
// through its Go type and a deep copy, and prints it, or else an error as a string.
package main

import (
	"encoding/json"
	"errors"
	"log"
	"os"
	"reflect"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"

	"example.org/provider/internal/kinds"
)

func main() {
	scheme, table := runtime.NewScheme(), kinds.Table()
	builder := runtime.SchemeBuilder(table.AddToScheme)
	for _, group := range table.Groups {
		builder.Register(group.AddToScheme...)
	}
	if err := builder.AddToScheme(scheme); err != nil {
		log.Fatal(err)
	}
	decoder := serializer.NewCodecFactory(scheme, serializer.EnableStrict).UniversalDeserializer()
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for in.More() {
		var text json.RawMessage
		if err := in.Decode(&text); err != nil {
			log.Fatal(err)
		}
		answer, err := echo(decoder, text)
		if err != nil {
			answer = err.Error()
		}
		if err := out.Encode(answer); err != nil {
			log.Fatal(err)
		}
	}
}

func echo(decoder runtime.Decoder, text []byte) (any, error) {
	object, _, err := decoder.Decode(text, nil, nil)
	if err != nil {
		return nil, err
	}
	_, modern := object.(resource.ModernManaged)
	_, legacy := object.(resource.LegacyManaged)
	if modern == legacy || modern != (object.(resource.Object).GetNamespace() != "") {
		return nil, errors.New("not the managed resource of its scope")
	}
	copied := object.DeepCopyObject()
	wipe(reflect.ValueOf(object))
	return copied, nil
}

// wipe destroys all that v reaches, and so whatever a copy shares with it.
func wipe(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		wipe(v.Elem())
	case reflect.Struct:
		for _, field := range v.Fields() {
			wipe(field)
		}
	case reflect.Slice:
		for _, item := range v.Seq2() {
			wipe(item)
		}
	case reflect.Map:
		for _, entry := range v.Seq2() {
			wipe(entry)
		}
		v.Clear()
	}
	if v.CanSet() {
		v.SetZero()
	}
}
