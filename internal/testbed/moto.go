package testbed

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"testing"
	"time"
)

// Moto is a running AWS emulator.
type Moto struct {
	// URL is its address, on loopback.
	URL     string
	process *Process
	log     *Output
	// region and account are where Query and JSON act.
	region, account string
}

// StartMoto starts an emulator with nothing in it.
func StartMoto() (*Moto, error) {
	program, err := FindTool("moto_server")
	if err != nil {
		return nil, err
	}
	address, err := FreeAddress()
	if err != nil {
		return nil, err
	}
	host, port, _ := net.SplitHostPort(address)
	m := &Moto{URL: "http://" + address, log: &Output{}, region: "us-east-1", account: "123456789012"}
	cmd := exec.Command(program, "-H", host, "-p", port)
	// Loading the default machine images costs seconds of CPU per region.
	cmd.Env = append(AWSEnv(m.URL), "MOTO_EC2_LOAD_DEFAULT_AMIS=false")
	cmd.Stdout, cmd.Stderr = m.log, m.log
	if m.process, err = Start(cmd); err != nil {
		return nil, err
	}
	for deadline := time.After(2 * time.Minute); ; {
		if conn, err := net.Dial("tcp", address); err == nil {
			return m, conn.Close()
		}
		select {
		case <-m.process.Done():
			return nil, fmt.Errorf("moto ended at once:\n%s", m.log)
		case <-deadline:
			m.Stop()
			return nil, fmt.Errorf("moto did not start listening:\n%s", m.log)
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// NewMoto starts an emulator that stops with the test.
func NewMoto(t testing.TB) *Moto {
	t.Helper()
	m, err := StartMoto()
	Must(t, err)
	t.Cleanup(m.Stop)
	return m
}

// Stop ends the emulator.
func (m *Moto) Stop() { m.process.Kill() }

// AWSEnv is the environment that the aws provider needs, besides AWSArguments,
// to talk to nothing but the emulator at url. Add nothing of the user's own to it.
func AWSEnv(url string) []string {
	return []string{
		"AWS_EC2_METADATA_DISABLED=true",
		"AWS_ENDPOINT_URL=" + url,
		"AWS_CONFIG_FILE=" + os.DevNull,
		"AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
	}
}

// AWSArguments is the aws provider's configuration for the emulator at url, as
// JSON values under their Terraform names.
func AWSArguments(url string) map[string]any {
	endpoints := map[string]any{}
	for _, service := range []string{"iam", "sts", "ec2", "s3", "s3control", "sqs", "dynamodb", "secretsmanager", "ssm", "kms", "logs", "ecr", "elbv2", "lambda", "route53", "sns", "efs"} {
		endpoints[service] = url
	}
	return map[string]any{
		"region":                  "us-east-1",
		"access_key":              "emulated-access-key",
		"secret_key":              "emulated-secret-key",
		"skip_metadata_api_check": "true",
		"s3_use_path_style":       true,
		"endpoints":               []any{endpoints},
		// S3 Control puts the account ID in front of the endpoint's host name.
		"http_proxy":  url,
		"https_proxy": url,
	}
}
