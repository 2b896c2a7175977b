package main

import (
	"context"
	"fmt"
	"os"

	"github.com/planewright/planewright/internal/sandbox/cloud"
)

// secretsSize can be small, since a count of requests has no noise.
const secretsSize = 100

// withSecrets counts the requests of idle polls of resources that have an input Secret and a connection Secret.
func (b *bench) withSecrets(ctx context.Context) error {
	subjects, err := b.subjects(upjet, ours, binary)
	if err != nil {
		return err
	}
	var targets []target
	writeHead(os.Stdout, "An idle poll, with an input Secret and a connection Secret", "GETs", "Writes")
	for _, s := range subjects {
		var each tally
		err := withCluster(ctx, s, func(r *run) error {
			r.createAll(workload{size: secretsSize, configs: 1, secrets: true})
			r.startPolling(secretsSize, b.pollInterval(secretsSize))
			r.awaitSteady(secretsSize)
			r.awaitPolls(secretsSize)
			before, polls := r.metrics().tally(), r.cloud.count(cloud.Read)
			r.awaitPolls(pollsEach * secretsSize)
			each = r.metrics().tally().per(r.cloud.count(cloud.Read)-polls, before)
			return nil
		})
		if err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		if writeRow(os.Stdout, s.name.title(), fmt.Sprintf("%.2f", each.gets), fmt.Sprintf("%.2f", each.writes)); s.name != upjet {
			targets = append(targets, secretsTarget(s.name, each))
		}
	}
	writeTargets(os.Stdout, "resources with Secrets", targets)
	return nil
}
