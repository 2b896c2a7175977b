// Command terraform-provider-sandbox is the sandbox provider as a plugin. It
// serves protocol 6, or 5 when built with -ldflags=-X=main.protocol=5.
package main

import (
	"log"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"github.com/planewright/planewright/internal/sandbox"
)

var protocol = "6"

func main() {
	var err error
	if protocol == "5" {
		err = tf5server.Serve(sandbox.Address, sandbox.Protocol5)
	} else {
		err = tf6server.Serve(sandbox.Address, sandbox.Protocol6)
	}
	if err != nil {
		log.Fatal(err)
	}
}
