package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/planewright/planewright/hack/testbed"
	"github.com/planewright/planewright/hack/testbed/harness"
)

var activeTypes = strings.Fields(`aws_vpc aws_subnet aws_security_group aws_instance aws_iam_role aws_iam_policy aws_s3_bucket aws_db_instance aws_eks_cluster aws_lambda_function`)

// wholeAWS has no resource, so the plugin never starts, and nothing is called but the API server.
func wholeAWS([]subject) error {
	plugin, err := testbed.FindPlugin("aws")
	if err != nil {
		return err
	}
	s := subject{name: "ours", flags: []string{"--plugin=" + plugin}}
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
		return r.err
	})
}
