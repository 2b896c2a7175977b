package naming_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/generator/internal/infer/naming"
	"github.com/planewright/planewright/pkg/schema"
)

// expect makes a provider of the types in a table of type=Kind.group, and checks their names.
func expect(t *testing.T, table string, hints ...config.NameHints) {
	t.Helper()
	s := &schema.Provider{Resources: map[string]*schema.Resource{}, DataSources: map[string]*schema.Resource{}}
	for row := range strings.FieldsSeq(table) {
		source, _, _ := strings.Cut(row, "=")
		if terraformType, isData := strings.CutPrefix(source, "data."); isData {
			s.DataSources[terraformType] = &schema.Resource{}
		} else {
			s.Resources[terraformType] = &schema.Resource{}
		}
	}
	namer := naming.New(s, hints...)
	for row := range strings.FieldsSeq(table) {
		source, want, _ := strings.Cut(row, "=")
		group, kind := namer.Of(strings.CutPrefix(source, "data."))
		if got := strings.TrimSuffix(kind+"."+group, "."); got != want {
			t.Errorf("%s is %s, want %s", source, got, want)
		}
	}
}

func TestAProviderWithServices(t *testing.T) {
	const services = `
		p_compute_instance=Instance.compute p_compute_disk=Disk.compute p_compute_url_map=URLMap.compute
		p_iam_role=Role.iam p_iam_group=Group.iam p_iam_policy=Policy.iam
		p_sqs_queue=Queue.sqs p_sqs_queue_policy=QueuePolicy.sqs p_db_instance=Instance.db `
	for name, table := range map[string]string{
		"compounds": `p_security_group=SecurityGroup p_security_group_rule=SecurityGroupRule p_route_table=RouteTable
			p_config_map=ConfigMap p_service_account=ServiceAccount p_nat_gateway=NATGateway`,
		"longer compounds": `p_network_security_group=NetworkSecurityGroup p_network_security_rule=NetworkSecurityRule
			p_default_route_table=DefaultRouteTable p_managed_disk=ManagedDisk`,
		"a thing and its parts": `p_project=Project p_project_member=ProjectMember data.p_tenant=TenantData p_tenant_member=TenantMember`,
		"services of several words": `p_secret_manager_secret=Secret.secretmanager p_cloud_scheduler_job=Job.cloudscheduler
			p_access_context_manager_level=Level.accesscontextmanager p_binary_check_attestor=Attestor.binarycheck
			p_binary_check_note=Note.binarycheck p_service_account=ServiceAccount p_service_directory_endpoint=Endpoint.servicedirectory`,
		"a compound with many parts": `p_key_vault=KeyVault.keyvault p_key_vault_a=A.keyvault p_key_vault_b=B.keyvault
			p_key_vault_c=C.keyvault p_key_vault_d=D.keyvault p_key_vault_e=E.keyvault p_key_vault_f=F.keyvault
			p_key_vault_g=G.keyvault p_key_vault_h=H.keyvault p_key_vault_i=I.keyvault`,
		"versions": `p_compute_flavor_v2=FlavorV2.compute p_compute_flavor_v3=FlavorV3.compute p_image_v2=ImageV2 p_v1=PV1`,
		"data sources": `data.p_compute_instance=InstanceData.compute data.p_compute_zones=ZonesData.compute
			data.p_caller_identity=CallerIdentityData`,
	} {
		t.Run(name, func(t *testing.T) { expect(t, services+table) })
	}
}

func TestAProviderWithoutServicesHasOnlyTheRootGroup(t *testing.T) {
	expect(t, `p_deployment=Deployment p_deployment_v1=DeploymentV1 p_autoscaler_v2beta2=AutoscalerV2Beta2 p_cron_job=CronJob
		p_cluster_role_binding=ClusterRoleBinding p_secret=Secret p_secret_v1=SecretV1 p_secret_v1_data=SecretDataV1
		data.p_secret_v1=SecretV1Data`)
	expect(t, `p_cert_request=CertRequest p_locally_signed_cert=LocallySignedCert p_self_signed_cert=SelfSignedCert p_private_key=PrivateKey`)
}

func TestHints(t *testing.T) {
	author := config.NameHints{
		Services: map[string]string{"p_queue": "", "p_bus": "events"},
		Kinds:    map[string]string{"p_db_proxy": "Gate"},
		Words:    []string{"OAuth"},
	}
	preset := config.NameHints{
		Services: map[string]string{"p_db": "sql", "p_db_cache": "cache", "p_bus_rule": "rules", "p_absent": "absent"},
		Groups:   map[string][]string{"net": {"p_vpc", "p_db_link"}},
		Kinds:    map[string]string{"p_db_proxy": "Door", "p_bus_rule": "Other", "p_vpc_acl": "Filter"},
		Words:    []string{"OAUTH", "GPG"},
	}
	expect(t, `p_db_instance=Instance.sql p_db=DB.sql p_db_v2=DBV2.sql p_dbx=Dbx p_db_cache_node=Node.cache p_db_link=DBLink.net
		p_vpc=VPC.net p_vpc_peer=VPCPeer.net data.p_vpcs=VpcsData.net p_vpc_acl=Filter.net data.p_vpc_acl=FilterData.net
		p_queue_topic=Topic p_bus_rule=Rule.events p_db_proxy=Gate.sql p_db_oauth_gpg_key=OAuthGPGKey.sql`, author, preset)
}

func TestThePresetOfAWS(t *testing.T) {
	const file = "../presets/aws.yaml"
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	preset, err := config.Parse(file, text)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, `aws_security_group=SecurityGroup.ec2 data.aws_subnets=SubnetsData.ec2 aws_db_instance=Instance.rds
		aws_lb_listener=LBListener.elbv2 aws_cloudwatch_log_group=Group.cloudwatchlogs`, preset.NameHints)
}

func FuzzNamesAreValid(f *testing.F) {
	long := strings.Repeat("long", 30)
	for _, seed := range []string{"", "_", "p", "v1", "p__a_", "p_3d_4k", "P_Über_ß", "p-q_a-b_c.d", "p_" + long + "_" + long, "p_v1_data"} {
		f.Add(seed, true)
		f.Add(seed, false)
	}
	validGroup, validKind := regexp.MustCompile(`^([a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)?$`), regexp.MustCompile(`^[A-Z][A-Za-z0-9]{0,58}$`)
	f.Fuzz(func(t *testing.T, terraformType string, dataSource bool) {
		s := &schema.Provider{Resources: map[string]*schema.Resource{terraformType: {}}}
		if group, kind := naming.New(s).Of(terraformType, dataSource); !validGroup.MatchString(group) || !validKind.MatchString(kind) {
			t.Errorf("%q is %q in %q", terraformType, kind, group)
		}
	})
}
