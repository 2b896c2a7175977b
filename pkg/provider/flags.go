package provider

import (
	"fmt"
	"os/exec"

	"github.com/planewright/planewright/pkg/internal/command"
	"github.com/planewright/planewright/pkg/internal/host"
	"github.com/planewright/planewright/pkg/plugin"
)

type flags struct {
	Plugin       string `env:"PLUGIN" placeholder:"BINARY" help:"The Terraform provider's binary. It takes the place of one that is linked in."`
	MaxInstances int    `default:"16" help:"The most configured instances of the Terraform provider that live at once."`
	host.Flags

	CertsDir    string `env:"CERTS_DIR,TLS_SERVER_CERTS_DIR,WEBHOOK_TLS_CERT_DIR" placeholder:"DIR" help:"The folder with tls.crt and tls.key for the conversion webhook. Without it none is served."`
	WebhookHost string `placeholder:"HOST" help:"The address of the conversion webhook. The default is all."`
	WebhookPort int    `default:"9443" env:"WEBHOOK_PORT" help:"Its port."`

	// A deployment that was written for an upjet provider passes this.
	EnableSecretCache bool `hidden:"" negatable:""`
}

func parseFlags(name string, args []string) (f flags, helped bool, err error) {
	helped, err = host.Command{Name: name, Description: "The Crossplane provider for " + name + ".", Epilogue: command.Help, Operations: 500}.Parse(&f, args)
	return f, helped, err
}

// Validate is called by the parser.
func (f *flags) Validate() error {
	return f.Check(map[string]int64{"max-instances": int64(f.MaxInstances)})
}

// factory takes the value of --plugin.
func factory(binary string, linked plugin.Factory) (plugin.Factory, error) {
	if binary != "" {
		path, err := exec.LookPath(binary)
		if err != nil {
			return nil, fmt.Errorf("--plugin: %w", err)
		}
		return plugin.Binary(path), nil
	}
	if linked == nil {
		return nil, fmt.Errorf("%w: no Terraform provider is linked in, so --plugin must name its binary", host.ErrUsage)
	}
	return linked, nil
}
