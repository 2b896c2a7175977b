// Command write-schema writes the sandbox provider's schema to the file that it is given.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/planewright/planewright/internal/sandbox"
	"github.com/planewright/planewright/pkg/plugin"
	"github.com/planewright/planewright/pkg/schema"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: write-schema FILE")
	}
	if err := write(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func write(file string) error {
	p, err := plugin.ReadSchema(context.Background(), plugin.Protocol6(sandbox.Protocol6))
	if err != nil {
		return err
	}
	p.Address = sandbox.Address
	var compact, indented bytes.Buffer
	if err := schema.WriteJSON(&compact, p); err != nil {
		return err
	}
	if err := json.Indent(&indented, compact.Bytes(), "", "  "); err != nil {
		return err
	}
	return os.WriteFile(file, indented.Bytes(), 0o644)
}
