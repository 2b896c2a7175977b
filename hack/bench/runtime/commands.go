package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/planewright/planewright/internal/sandbox"
	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

const (
	planned    = 1000
	planRounds = 5
	account    = "account0"
)

// estate is a Terraform configuration in which each server refers to a network.
const estate = `
terraform {
  required_providers {
    sandbox = { source = %q }
  }
}
provider "sandbox" {
  endpoint = %q
  token    = %q
}
resource "sandbox_network" "n" {
  count = %d
  name  = "n${count.index}"
  tags  = { team = "web" }
}
resource "sandbox_server" "s" {
  count      = %[4]d
  name       = "s${count.index}"
  network_id = sandbox_network.n[count.index].id
  tags       = { team = "web" }
}
`

// withSandbox gives a cluster with the provider that is generated from the sandbox, and the binary that it runs.
func withSandbox(ctx context.Context, use func(r *run, plugin string) error) error {
	plugin, err := testbed.BuildSandbox(6)
	if err != nil {
		return err
	}
	s := subject{name: binary, plugin: plugin}
	if s.Build, err = harness.SandboxRecipe().Build(); err != nil {
		return err
	}
	return withCluster(ctx, s, func(r *run) error {
		return errors.Join(r.create(ctx,
			fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {endpoint: %q, token: %s}}", r.cloud.URL, account),
			"{apiVersion: sandbox.m.planewright.io/v1beta1, kind: ProviderConfig, metadata: {name: default}, spec: {credentials: {source: Secret, secretRef: {name: login}}}}",
		), use(r, plugin))
	})
}

// cost is what a command and its children have taken.
type cost struct {
	wall, cpu time.Duration
	peakMiB   int64
}

// timed fails unless the command succeeds and prints a text.
func timed(cmd *exec.Cmd, want string) (cost, error) {
	began := time.Now()
	out, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(out), want) {
		return cost{}, fmt.Errorf("%s did not say %q: %w\n%s", cmd, want, err, out[max(0, len(out)-2000):])
	}
	state := cmd.ProcessState
	return cost{time.Since(began), state.UserTime() + state.SystemTime(), state.SysUsage().(*syscall.Rusage).Maxrss >> 10}, nil
}

func (r *run) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(r.Binaries[0], slices.Concat([]string{name, "--record-namespace=default"}, r.pluginFlag(), args)...)
	cmd.Env = []string{"KUBECONFIG=" + r.kubeconfig(), "HOME=" + r.dir}
	return cmd
}

// planBesideTofu has both plan the same objects, which OpenTofu has made and the provider has imported.
func planBesideTofu(ctx context.Context) error {
	return withSandbox(ctx, func(r *run, plugin string) error {
		m, err := testbed.NewModule("tofu", r.dir, map[string]string{sandbox.Address: plugin})
		if err := errors.Join(err, harness.WriteFiles(r.dir, map[string]string{"main.tf": fmt.Sprintf(estate, sandbox.Address, r.cloud.URL, account, planned/2)})); err != nil {
			return err
		}
		if _, err := m.Run("apply", "-auto-approve"); err != nil {
			return err
		}
		manifests := filepath.Join(r.dir, "manifests")
		if err := r.adopt(m.State(), manifests); err != nil {
			return err
		}
		var mine, theirs []cost
		for range planRounds {
			tofu := exec.Command(m.Program, "plan")
			tofu.Dir, tofu.Env = m.Dir, m.Env
			their, theirErr := timed(tofu, "No changes.")
			our, err := timed(r.command("plan", "-f", manifests), fmt.Sprintf("No changes. %d resources", planned))
			if err := errors.Join(err, theirErr); err != nil {
				return err
			}
			mine, theirs = append(mine, our), append(theirs, their)
		}
		fmt.Printf("\n| Planning %d resources | Time, median (range) | CPU | Peak memory |\n|---|--:|--:|--:|\n", planned)
		printRounds("`tofu plan`", theirs)
		printRounds("`provider plan`", mine)
		return nil
	})
}

// adopt imports a state, and runs the provider until all is Ready.
func (r *run) adopt(state, into string) error {
	if _, err := timed(r.command("import", "--state", state, "--out", into, "--manage"), "Every plan is empty"); err != nil {
		return err
	}
	files, err := filepath.Glob(filepath.Join(into, "*"))
	manifests := make([]string, len(files))
	for i, file := range files {
		text, readErr := os.ReadFile(file)
		manifests[i], err = string(text), errors.Join(err, readErr)
	}
	if err := errors.Join(err, r.create(r.ctx, manifests...)); err != nil {
		return err
	}
	ready := r.watchReady("Network", "Server")
	defer ready.stop()
	r.start(unthrottled...)
	r.awaitReady(ready, len(manifests), patienceFor(len(manifests)))
	r.awaitQuiet(len(manifests))
	r.kill()
	return r.err
}

func printRounds(title string, all []cost) {
	slices.SortFunc(all, func(a, b cost) int { return int(a.wall - b.wall) })
	median := all[len(all)/2]
	fmt.Printf("| %s | %.1f s (%.1f to %.1f) | %.1f s | %d MiB |\n", title, median.wall.Seconds(), all[0].wall.Seconds(), all[len(all)-1].wall.Seconds(), median.cpu.Seconds(), median.peakMiB)
}

func importAtSizes(ctx context.Context) error {
	fmt.Print("\n| Importing a state | Time | CPU | CPU per resource | Peak memory |\n|--:|--:|--:|--:|--:|\n")
	for _, size := range []int{1000, 2500, 5000, 10000} {
		err := withSandbox(ctx, func(r *run, _ string) error {
			state := filepath.Join(r.dir, "state.json")
			if err := writeState(state, r.cloud.Account(account), size/2); err != nil {
				return err
			}
			c, err := timed(r.command("import", "--state", state, "--out", filepath.Join(r.dir, "out")), fmt.Sprintf("Wrote %d manifests", size))
			if err == nil {
				fmt.Printf("| %d | %.1f s | %.1f s | %.1f ms | %d MiB |\n", size, c.wall.Seconds(), c.cpu.Seconds(), 1000*c.cpu.Seconds()/float64(size), c.peakMiB)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// writeState makes the estate without OpenTofu, which would take far longer than the import.
func writeState(path string, in cloud.Account, pairs int) error {
	type object = map[string]any
	var networks, servers []object
	instance := func(terraformType string, i int, fields cloud.Fields) object {
		fields["tags"] = object{"team": "web"}
		fields["id"] = in.Put(terraformType, "", fields).ID
		return object{"index_key": i, "attributes": fields, "dependencies": []string{"sandbox_network.n"}}
	}
	for i := range pairs {
		network := cloud.Fields{"name": fmt.Sprint("n", i)}
		networks = append(networks, instance("sandbox_network", i, network))
		servers = append(servers, instance("sandbox_server", i, cloud.Fields{"name": fmt.Sprint("s", i), "network_id": network["id"]}))
	}
	text, err := json.Marshal(object{"version": 4, "resources": []object{
		{"mode": "managed", "type": "sandbox_network", "name": "n", "instances": networks}, {"mode": "managed", "type": "sandbox_server", "name": "s", "instances": servers},
	}})
	return errors.Join(err, os.WriteFile(path, text, 0o600))
}
