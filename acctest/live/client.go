package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/oauth2"
	"google.golang.org/api/googleapi"
	"google.golang.org/api/option"
	runv1 "google.golang.org/api/run/v1"
	runv2 "google.golang.org/api/run/v2"

	"runshim/acctest/emulator"
)

const (
	// writeTimeout is how long one write may take to become ready.
	writeTimeout   = 10 * time.Minute
	requestTimeout = 2 * time.Minute
)

// errNotReady is the error of a write that was accepted and then failed.
var errNotReady = errors.New("the write was accepted, and then failed")

// A client calls the Cloud Run Admin API through Google's generated clients.
type client struct {
	target
	tokens oauth2.TokenSource
	http   *http.Client
	v1     *runv1.NamespacesServicesService
	v2     *runv2.ProjectsLocationsService
}

func newClient(ctx context.Context, t target) (*client, error) {
	c := &client{target: t, tokens: oauth2.ReuseTokenSource(nil, t)}
	c.http = &http.Client{Transport: &oauth2.Transport{Source: c.tokens, Base: verbatim{}}, Timeout: requestTimeout}
	v1, err := runv1.NewService(ctx, option.WithHTTPClient(c.http), option.WithEndpoint(t.v1Endpoint))
	if err != nil {
		return nil, err
	}
	v2, err := runv2.NewService(ctx, option.WithHTTPClient(c.http), option.WithEndpoint(t.v2Endpoint))
	if err != nil {
		return nil, err
	}
	c.v1, c.v2 = v1.Namespaces.Services, v2.Projects.Locations
	return c, nil
}

var collections = map[emulator.Kind]string{emulator.Service: "services", emulator.Job: "jobs", emulator.WorkerPool: "workerPools"}

func (c *client) parent(kind emulator.Kind) string {
	if kind == emulator.ServiceV1 {
		return "namespaces/" + c.project
	}
	return fmt.Sprintf("projects/%s/locations/%s", c.project, c.region)
}

func (c *client) fullName(ref emulator.Ref) string {
	if ref.Kind == emulator.ServiceV1 {
		return c.parent(ref.Kind) + "/services/" + ref.Name
	}
	return c.parent(ref.Kind) + "/" + collections[ref.Kind] + "/" + ref.Name
}

// get returns an object's JSON as the server sent it.
func (c *client) get(ctx context.Context, ref emulator.Ref) (gjson.Result, error) {
	ctx, x := withExchange(ctx, nil)
	var err error
	switch name := c.fullName(ref); ref.Kind {
	case emulator.ServiceV1:
		_, err = c.v1.Get(name).Context(ctx).Do()
	case emulator.Job:
		_, err = c.v2.Jobs.Get(name).Context(ctx).Do()
	case emulator.WorkerPool:
		_, err = c.v2.WorkerPools.Get(name).Context(ctx).Do()
	default:
		_, err = c.v2.Services.Get(name).Context(ctx).Do()
	}
	return gjson.GetBytes(x.reply, "@ugly"), err
}

// create makes an object, and waits until it is ready.
func (c *client) create(ctx context.Context, ref emulator.Ref, body []byte) error {
	return c.write(ctx, ref, body, func(ctx context.Context) (*runv2.GoogleLongrunningOperation, error) {
		switch parent := c.parent(ref.Kind); ref.Kind {
		case emulator.ServiceV1:
			_, err := c.v1.Create(parent, &runv1.Service{}).Context(ctx).Do()
			return nil, err
		case emulator.Job:
			return c.v2.Jobs.Create(parent, &runv2.GoogleCloudRunV2Job{}).JobId(ref.Name).Context(ctx).Do()
		case emulator.WorkerPool:
			return c.v2.WorkerPools.Create(parent, &runv2.GoogleCloudRunV2WorkerPool{}).WorkerPoolId(ref.Name).Context(ctx).Do()
		default:
			return c.v2.Services.Create(parent, &runv2.GoogleCloudRunV2Service{}).ServiceId(ref.Name).Context(ctx).Do()
		}
	})
}

// update writes an object with no mask, as upstream does, and waits until it is ready.
func (c *client) update(ctx context.Context, ref emulator.Ref, body []byte) error {
	return c.write(ctx, ref, body, func(ctx context.Context) (*runv2.GoogleLongrunningOperation, error) {
		switch name := c.fullName(ref); ref.Kind {
		case emulator.ServiceV1:
			_, err := c.v1.ReplaceService(name, &runv1.Service{}).Context(ctx).Do()
			return nil, err
		case emulator.Job:
			return c.v2.Jobs.Patch(name, &runv2.GoogleCloudRunV2Job{}).Context(ctx).Do()
		case emulator.WorkerPool:
			return c.v2.WorkerPools.Patch(name, &runv2.GoogleCloudRunV2WorkerPool{}).Context(ctx).Do()
		default:
			return c.v2.Services.Patch(name, &runv2.GoogleCloudRunV2Service{}).Context(ctx).Do()
		}
	})
}

// delete removes a v2 object, and waits until it is gone.
func (c *client) delete(ctx context.Context, ref emulator.Ref) error {
	return c.write(ctx, ref, nil, func(ctx context.Context) (*runv2.GoogleLongrunningOperation, error) {
		switch name := c.fullName(ref); ref.Kind {
		case emulator.Job:
			return c.v2.Jobs.Delete(name).Context(ctx).Do()
		case emulator.WorkerPool:
			return c.v2.WorkerPools.Delete(name).Context(ctx).Do()
		default:
			return c.v2.Services.Delete(name).Context(ctx).Do()
		}
	})
}

// write makes a call and waits for its outcome. An interrupt ends the wait but not
// the call, so that no object can appear after the clean-up has looked for it.
func (c *client) write(ctx context.Context, ref emulator.Ref, body []byte, call func(context.Context) (*runv2.GoogleLongrunningOperation, error)) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	callCtx, _ := withExchange(context.WithoutCancel(ctx), body)
	operation, err := call(callCtx)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	if ref.Kind == emulator.ServiceV1 {
		return c.awaitV1(ctx, ref)
	}
	for !operation.Done {
		if err := pause(ctx); err != nil {
			return err
		}
		if operation, err = c.v2.Operations.Get(operation.Name).Context(ctx).Do(); err != nil {
			return err
		}
	}
	if operation.Error != nil {
		return fmt.Errorf("%w: %s", errNotReady, operation.Error.Message)
	}
	return nil
}

func (c *client) awaitV1(ctx context.Context, ref emulator.Ref) error {
	for {
		service, err := c.get(ctx, ref)
		if err != nil {
			return err
		}
		ready := service.Get(`status.conditions.#(type=="Ready")`)
		switch status := ready.Get("status").Str; {
		case service.Get("status.observedGeneration").Int() < service.Get("metadata.generation").Int():
		case status == "True":
			return nil
		case status == "False":
			return fmt.Errorf("%w: %s", errNotReady, ready.Get("message"))
		}
		if err := pause(ctx); err != nil {
			return err
		}
	}
}

func pause(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(2 * time.Second):
		return nil
	}
}

// reasonOf returns the name that the API gave its refusal, such as ABORTED.
func reasonOf(err error) string {
	if refusal, ok := errors.AsType[*googleapi.Error](err); ok {
		return gjson.Get(refusal.Body, "error.status").Str
	}
	return ""
}

// statusOf returns the HTTP status of the API's refusal, or zero for any other error.
func statusOf(err error) int {
	if refusal, ok := errors.AsType[*googleapi.Error](err); ok {
		return refusal.Code
	}
	return 0
}
