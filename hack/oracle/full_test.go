//go:build full

package oracle_test

// realTypes are the resources of real providers that the oracles are asked about.
var realTypes = map[string][]string{
	"google": {"^google_(pubsub|sql|container|compute|project|storage|cloud|bigquery)"},
	"aws":    {"^aws_(iam|s3|bedrockagent|ec2|vpc|rds|db|eks|ssm|cognito|instance|security)"},
	"tls":    {"^tls_"},
}

// convertedTypes get upjet's default configuration, beside those with rules.
var convertedTypes = []string{"."}
