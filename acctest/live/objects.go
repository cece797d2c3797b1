package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/sjson"
	"golang.org/x/sync/errgroup"
	runv2 "google.golang.org/api/run/v2"

	"runshim/acctest/emulator"
)

// Everything that a run creates has this label, with the run's ID as its
// value, and a name that starts with the prefix and that ID.
const (
	label      = "runshim-live"
	namePrefix = label + "-"
)

// Google's public samples.
const (
	helloImage       = "us-docker.pkg.dev/cloudrun/container/hello"
	otherHelloImage  = "gcr.io/cloudrun/hello"
	placeholderImage = "us-docker.pkg.dev/cloudrun/container/placeholder"
	jobImage         = "us-docker.pkg.dev/cloudrun/container/job:latest"
	poolImage        = "us-docker.pkg.dev/cloudrun/container/worker-pool"
)

// noInstances is the scaling of every worker pool.
const noInstances = `{"manualInstanceCount":0}`

// fields holds JSON by path. A path is read as by emulator.Kind.Path.
type fields map[string]string

// body returns the least that a kind needs, with a run's label and more fields. It runs no instance while idle.
func (t target) body(ref emulator.Ref, runID string, more fields) ([]byte, error) {
	quote := emulator.Quote
	all := map[emulator.Kind]fields{
		emulator.Service:    {"image": quote(helloImage)},
		emulator.Job:        {"image": quote(jobImage)},
		emulator.WorkerPool: {"image": quote(poolImage), "scaling": noInstances},
		emulator.ServiceV1: {
			"image": quote(helloImage), "apiVersion": `"serving.knative.dev/v1"`, "kind": `"Service"`,
			"metadata.name": quote(ref.Name), "metadata.namespace": quote(t.project),
		},
	}[ref.Kind]
	maps.Copy(all, more)
	all["label."+label] = quote(runID)
	return all.setIn(ref.Kind, nil)
}

// setIn returns an object of a kind with the fields set.
func (f fields) setIn(kind emulator.Kind, body []byte) ([]byte, error) {
	for _, at := range slices.Sorted(maps.Keys(f)) {
		var err error
		if body, err = sjson.SetRawBytes(body, kind.Path(at), []byte(f[at])); err != nil {
			return nil, err
		}
	}
	return body, nil
}

// made returns what any run of the suite has made in the region. A v1 service is listed as a v2 one.
func (c *client) made(ctx context.Context) ([]emulator.Ref, error) {
	var refs []emulator.Ref
	add := func(kind emulator.Kind, fullName string, labels map[string]string) {
		if name, runID := path.Base(fullName), labels[label]; runID != "" && strings.HasPrefix(name, namePrefix+runID+"-") {
			refs = append(refs, emulator.Ref{Kind: kind, Name: name})
		}
	}
	parent := c.parent(emulator.Service)
	err := errors.Join(
		c.v2.Services.List(parent).Pages(ctx, func(page *runv2.GoogleCloudRunV2ListServicesResponse) error {
			for _, service := range page.Services {
				add(emulator.Service, service.Name, service.Labels)
			}
			return nil
		}),
		c.v2.Jobs.List(parent).Pages(ctx, func(page *runv2.GoogleCloudRunV2ListJobsResponse) error {
			for _, job := range page.Jobs {
				add(emulator.Job, job.Name, job.Labels)
			}
			return nil
		}),
		c.v2.WorkerPools.List(parent).Pages(ctx, func(page *runv2.GoogleCloudRunV2ListWorkerPoolsResponse) error {
			for _, pool := range page.WorkerPools {
				add(emulator.WorkerPool, pool.Name, pool.Labels)
			}
			return nil
		}))
	slices.SortFunc(refs, func(a, b emulator.Ref) int { return strings.Compare(a.Name, b.Name) })
	return refs, err
}

// deleteAll tries every object, whatever becomes of the others.
func (c *client) deleteAll(ctx context.Context, refs []emulator.Ref) error {
	errs := make([]error, len(refs))
	var group errgroup.Group
	group.SetLimit(parallelism)
	for i, ref := range refs {
		group.Go(func() error {
			if err := c.deletePersistently(ctx, ref); err != nil {
				errs[i] = fmt.Errorf("deleting %s: %w", ref, err)
			}
			return nil
		})
	}
	return errors.Join(append(errs, group.Wait())...)
}

// deletePersistently tries again while the server is busy, as it may be with a write that was interrupted.
func (c *client) deletePersistently(ctx context.Context, ref emulator.Ref) error {
	for attemptsLeft := 15; ; attemptsLeft-- {
		err := c.delete(ctx, ref)
		status := statusOf(err)
		if status == http.StatusNotFound {
			return nil
		}
		busy := status == http.StatusConflict || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
		if !busy || attemptsLeft == 0 || pause(ctx) != nil {
			return err
		}
	}
}
