package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

var activeTypes = strings.Fields(`aws_vpc aws_subnet aws_security_group aws_instance aws_iam_role aws_iam_policy aws_s3_bucket aws_db_instance aws_eks_cluster aws_lambda_function`)

const (
	typeAnnotation = "planewright.io/terraform-type"
	// awsPollsPerSecond is what the emulator answers with time to spare, and is under the default rate limit.
	awsPollsPerSecond = 5
	awsRounds         = 3
	trustPolicy       = `{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":{"Service":"ec2.amazonaws.com"},"Action":"sts:AssumeRole"}]}`
)

// wholeAWS measures the provider with no resource, with one, which starts the plugin against the emulator, and with many.
func (b *bench) wholeAWS(ctx context.Context) error {
	plugin, err := testbed.FindPlugin("aws")
	if err != nil {
		return err
	}
	s := subject{name: binary, plugin: plugin}
	recipe := harness.Recipe{Name: "whole-aws", Flags: []string{"--plugin", plugin}, Prebuilt: harness.IsPrebuilt(false)}
	if s.Build, err = recipe.Build(); err != nil {
		return err
	}
	progress("built the aws provider")
	moto, err := testbed.StartMoto()
	if err != nil {
		return err
	}
	defer moto.Stop()
	all := len(s.CRDs)
	s.env, s.CRDs = testbed.AWSEnv(moto.URL), slices.DeleteFunc(s.CRDs, func(crd *extv1.CustomResourceDefinition) bool {
		source := crd.Annotations[typeAnnotation]
		return source != "" && (crd.Spec.Scope == extv1.ClusterScoped || !slices.Contains(activeTypes, source))
	})
	kinds, manifests, err := s.awsResources(b.AWSSize)
	if err != nil {
		return err
	}
	return withCluster(ctx, s, func(r *run) error {
		ready := r.watchReady(kinds...)
		defer ready.stop()
		r.awsStartUp(all)
		r.awsFirstResource(ready, moto.URL, manifests[0])
		// The next process counts its resources no more often than a user's would.
		r.kill()
		r.fail(r.create(ctx, manifests[1:]...))
		interval := max(5*time.Second, time.Duration(b.AWSSize)*time.Second/awsPollsPerSecond)
		r.start("--poll="+interval.String(), "--leader-election=false")
		r.awaitReady(ready, b.AWSSize, 4*patienceFor(b.AWSSize))
		r.awaitQuiet(b.AWSSize)
		progress("%d resources are Ready", b.AWSSize)
		r.awsPolls(b.AWSSize, interval)
		return nil
	})
}

// awsResources are half VPCs and half IAM roles.
func (s subject) awsResources(size int) (kinds, manifests []string, err error) {
	var heads []string
	for _, source := range []string{"aws_vpc", "aws_iam_role"} {
		crd := s.namespaced(func(crd *extv1.CustomResourceDefinition) bool { return crd.Annotations[typeAnnotation] == source })
		if crd == nil {
			return nil, nil, fmt.Errorf("no CRD is made from %s", source)
		}
		kinds, heads = append(kinds, crd.Spec.Names.Kind), append(heads, fmt.Sprintf("apiVersion: %s, kind: %s", storedVersion(crd), crd.Spec.Names.Kind))
	}
	for i := range size {
		arguments := "cidrBlock: 10.0.0.0/16"
		if i%2 == 1 {
			arguments = fmt.Sprintf("name: r%d, assumeRolePolicy: %q", i, trustPolicy)
		}
		manifests = append(manifests, fmt.Sprintf("{%s, metadata: {name: r%d}, spec: {providerConfigRef: {kind: ProviderConfig, name: aws}, forProvider: {%s}}}", heads[i%2], i, arguments))
	}
	return kinds, manifests, nil
}

func (r *run) awsStartUp(crds int) {
	began := time.Now()
	p := r.start(append([]string{"--poll-state-metric=200ms"}, unthrottled...)...)
	r.await("ten kinds to be watched", patienceFor(0), func() bool {
		m, _ := scrape(r.ctx, http.DefaultClient, "http://"+p.metricsAt) // They are not served at first.
		return len(m.named("crossplane_managed_resource_exists")) == len(activeTypes)
	})
	took := time.Since(began)
	r.sleep(15 * time.Second)
	if used := r.usage().total(); r.err == nil {
		fmt.Printf("\nThe whole aws provider, with %d of its %s CRDs active: it watches them after %.1f s, and it peaks at %s.\n", len(activeTypes), grouped(crds), took.Seconds(), mebibytes(used.peakMiB))
	}
}

func (r *run) awsFirstResource(ready *readiness, emulator, manifest string) {
	arguments, err := json.Marshal(testbed.AWSArguments(emulator))
	r.fail(errors.Join(err, r.create(r.ctx,
		fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: aws}, stringData: {all: %q}}", arguments),
		"{apiVersion: aws.m.planewright.io/v1beta1, kind: ProviderConfig, metadata: {name: aws}, spec: {credentials: {source: Secret, secretRef: {name: aws, key: all}}}}",
	)))
	before, began := r.usage(), time.Now()
	r.fail(r.create(r.ctx, manifest))
	took := r.awaitReady(ready, 1, patienceFor(1)).Sub(began)
	now, calls := r.usage(), r.metrics().named("planewright_terraform_call_duration_seconds_sum")
	if r.err != nil {
		return
	}
	fmt.Printf("Its first VPC is Ready after %.1f s, and with the plugin it peaks at %s. That takes %.1f s of CPU in our process and %.1f s in the child.\n",
		took.Seconds(), mebibytes(now.total().peakMiB), (now.own.cpu - before.own.cpu).Seconds(), (now.children.cpu - before.children.cpu).Seconds())
	for _, call := range calls {
		progress("the first VPC spent %.2f s in %s", call.value, call.label("operation"))
	}
}

func (r *run) awsPolls(size int, interval time.Duration) {
	// The first poll after a create always plans.
	r.sleep(interval)
	var own, child, all rounds
	first, firstCounted := r.usage(), r.metrics().tally()
	last, counted := first, firstCounted
	for range awsRounds {
		r.sleep(interval)
		now, nowCounted := r.usage(), r.metrics().tally()
		polls := nowCounted.reads - counted.reads
		if polls == 0 {
			r.fail(errors.New("a round had no poll"))
			return
		}
		inOurs, inChild := milliseconds(now.own.cpu-last.own.cpu)/polls, milliseconds(now.children.cpu-last.children.cpu)/polls
		own, child, all, last, counted = append(own, inOurs), append(child, inChild), append(all, inOurs+inChild), now, nowCounted
	}
	if r.err != nil {
		return
	}
	polls := counted.reads - firstCounted.reads
	each := counted.per(int(polls), firstCounted)
	growth := func(now, before usage) string {
		return fmt.Sprintf("%.1f KiB", 1024*(now.residentMiB-before.residentMiB)/polls)
	}
	writeHead(os.Stdout, "The aws binary, "+grouped(size)+" resources", "Our process", "The child", "Our share")
	writeRow(os.Stdout, "CPU per idle poll", own.text(2, " ms"), child.text(2, " ms"), figures(own.over(all), func(share float64) float64 { return 100 * share }).text(0, "%"))
	writeRow(os.Stdout, "Resident", mebibytes(last.own.residentMiB), mebibytes(last.children.residentMiB), fmt.Sprintf("%.0f%%", 100*last.own.residentMiB/last.total().residentMiB))
	writeRow(os.Stdout, "Peak memory", mebibytes(last.own.peakMiB), mebibytes(last.children.peakMiB), fmt.Sprintf("%.0f%%", 100*last.own.peakMiB/last.total().peakMiB))
	writeRow(os.Stdout, "Change of resident memory per idle poll", growth(last.own, first.own), growth(last.children, first.children), "")
	writeRow(os.Stdout, "Allocated per idle poll", fmt.Sprintf("%.0f KiB", each.allocatedBytes/1024), "", "")
	fmt.Printf("\nThat is over %s polls, with %.2f plans and %.2f requests to the API server in each.\n", grouped(int(polls)), each.plans, each.gets+each.writes)
}
