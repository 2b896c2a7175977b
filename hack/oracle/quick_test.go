//go:build !full

package oracle_test

// realTypes are the resources of real providers that the oracles are asked about.
var realTypes = map[string][]string{
	"google": {"^google_pubsub_", "^google_sql_", "^google_container_cluster$", "^google_compute_instance$", "^google_project$", "^google_compute_network_endpoints?$", "^google_storage_transfer_job$"},
}

// convertedTypes get upjet's default configuration, beside those with rules.
var convertedTypes []string
