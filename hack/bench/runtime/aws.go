package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

var activeTypes = strings.Fields(`aws_vpc aws_subnet aws_security_group aws_instance aws_iam_role aws_iam_policy aws_s3_bucket aws_db_instance aws_eks_cluster aws_lambda_function`)

// wholeAWS measures the provider with no resource, and then with one, which starts the plugin against the emulator.
func wholeAWS([]subject) error {
	plugin, err := testbed.FindPlugin("aws")
	if err != nil {
		return err
	}
	moto, err := testbed.StartMoto()
	if err != nil {
		return err
	}
	defer moto.Stop()
	s := subject{name: "ours", flags: []string{"--plugin=" + plugin}, env: testbed.AWSEnv(moto.URL)}
	if s.Build, err = (harness.Recipe{Name: "whole-aws", Flags: []string{"--plugin", plugin}}).Build(); err != nil {
		return err
	}
	all := len(s.CRDs)
	s.CRDs = slices.DeleteFunc(s.CRDs, func(crd *extv1.CustomResourceDefinition) bool {
		source := crd.Annotations["planewright.io/terraform-type"]
		return source != "" && (crd.Spec.Scope == extv1.ClusterScoped || !slices.Contains(activeTypes, source))
	})
	return withCluster(s, func(r *run) error {
		began := time.Now()
		r.start([]string{"--poll-state-metric=200ms"})
		r.await("ten kinds to be watched", func() bool {
			return r.err == nil && len(r.metrics("crossplane_managed_resource_exists", "")) == len(activeTypes)
		})
		took := time.Since(began)
		time.Sleep(15 * time.Second)
		now := r.sample()
		fmt.Printf("\nThe whole aws provider, with %d of its %d CRDs active: it watches them after %.1f s, and it peaks at %.0f MiB.\n", len(activeTypes), all, took.Seconds(), now.peakMiB)

		arguments, err := json.Marshal(testbed.AWSArguments(moto.URL))
		r.fail(err)
		began = time.Now()
		r.fail(r.create(
			fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: aws}, stringData: {all: %q}}", arguments),
			"{apiVersion: aws.m.planewright.io/v1beta1, kind: ProviderConfig, metadata: {name: aws}, spec: {credentials: {source: Secret, secretRef: {name: aws, key: all}}}}",
			"{apiVersion: aws.m.planewright.io/v1alpha1, kind: VPC, metadata: {name: net}, spec: {providerConfigRef: {kind: ProviderConfig, name: aws}, forProvider: {cidrBlock: 10.0.0.0/16}}}",
		))
		r.awaitReady(1)
		fmt.Printf("Its first VPC is Ready after %.1f s, and with the plugin it peaks at %.0f MiB.\n", time.Since(began).Seconds(), r.sample().peakMiB)
		return r.err
	})
}
