package proxy

import (
	"cmp"
	"os"
	"strings"

	"github.com/tidwall/gjson"
)

// An API is a version of the Cloud Run Admin API. Each has its own endpoint.
type API struct {
	// Argument and variable are the provider's argument and the environment variable that set the endpoint.
	Argument, variable string
	defaultEndpoint    string
	// prefix begins the proxy's paths for this API. Upstream fills in the location.
	prefix string
	// update is the HTTP method of an update, and version the field that makes one conditional.
	update, version string
}

var (
	v1 = API{
		Argument: "cloud_run_custom_endpoint", variable: "GOOGLE_CLOUD_RUN_CUSTOM_ENDPOINT",
		defaultEndpoint: "https://{{location}}-run.googleapis.com/",
		prefix:          "v1/{{location}}/", update: "PUT", version: "metadata.resourceVersion",
	}
	v2 = API{
		Argument: "cloud_run_v2_custom_endpoint", variable: "GOOGLE_CLOUD_RUN_V2_CUSTOM_ENDPOINT",
		defaultEndpoint: "https://run.googleapis.com/v2/",
		prefix:          "v2/", update: "PATCH", version: "etag",
	}
)

// APIs returns both versions.
func APIs() []API { return []API{v1, v2} }

// A kind says where the objects of a resource type are.
type kind struct {
	api API
	// paths lead from the endpoint to an object. Upstream's version decides which is used.
	paths []string
}

const (
	v1Service  = "serving.knative.dev/v1/namespaces/{{project}}/services/{{name}}"
	v2Location = "projects/{{project}}/locations/{{location}}/"
)

var kinds = map[string]kind{
	"google_cloud_run_service":        {v1, []string{"apis/" + v1Service, v1Service}},
	"google_cloud_run_v2_service":     {v2, []string{v2Location + "services/{{name}}"}},
	"google_cloud_run_v2_job":         {v2, []string{v2Location + "jobs/{{name}}"}},
	"google_cloud_run_v2_worker_pool": {v2, []string{v2Location + "workerPools/{{name}}"}},
}

// An Object is a service, a job or a worker pool, as its resource's attributes name it.
type Object struct{ Type, Project, Location, Name string }

// fill replaces the placeholders in an endpoint or a path, as upstream does.
func (o Object) fill(template string) string {
	return strings.NewReplacer("{{project}}", o.Project, "{{location}}", o.Location, "{{name}}", o.Name).Replace(template)
}

// A Config is how upstream would have been configured without the proxy.
type Config struct {
	// Arguments holds the provider's arguments that are text.
	Arguments map[string]string
	Getenv    func(name string) string
}

// UsesClientCertificate reports whether Google's client libraries are told to use mutual
// TLS. The proxy has no certificate to show, so it cannot stand in for upstream then.
func UsesClientCertificate(getenv func(name string) string) bool {
	mode := cmp.Or(getenv("GOOGLE_API_USE_MTLS_ENDPOINT"), getenv("GOOGLE_API_USE_MTLS"))
	return strings.EqualFold(getenv("GOOGLE_API_USE_CLIENT_CERTIFICATE"), "true") || strings.EqualFold(mode, "always")
}

// endpoint returns what upstream would have put before a path. It follows upstream's
// google/transport/base_url.go.
func (c Config) endpoint(api API, path string) string {
	if custom := cmp.Or(c.Arguments[api.Argument], c.Getenv(api.variable)); custom != "" {
		region := cmp.Or(c.Arguments["region"], c.Getenv("GOOGLE_REGION"), c.Getenv("GCLOUD_REGION"), c.Getenv("CLOUDSDK_COMPUTE_REGION"))
		return strings.ReplaceAll(custom, "{{region}}", region)
	}
	endpoint := api.defaultEndpoint
	if api == v1 && !strings.HasPrefix(path, "apis/") {
		// The first releases of upstream 3 have this in their default endpoint.
		endpoint += "apis/"
	}
	return strings.ReplaceAll(endpoint, publicUniverse, c.universe())
}

const publicUniverse = "googleapis.com"

// universe returns the domain of Google's APIs. Some releases of upstream 5 take it from
// the credentials if the argument is missing. Later ones refuse to start then.
func (c Config) universe() string {
	if domain := c.Arguments["universe_domain"]; domain != "" {
		return domain
	}
	credentials := c.Arguments["credentials"]
	if credentials == "" && cmp.Or(c.Arguments["access_token"], c.Getenv("GOOGLE_OAUTH_ACCESS_TOKEN")) == "" {
		credentials = cmp.Or(c.Getenv("GOOGLE_CREDENTIALS"), c.Getenv("GOOGLE_CLOUD_KEYFILE_JSON"), c.Getenv("GCLOUD_KEYFILE_JSON"))
	}
	// The value is a path, or the contents of the file.
	if contents, err := os.ReadFile(credentials); err == nil {
		credentials = string(contents)
	}
	return cmp.Or(gjson.Get(credentials, "universe_domain").Str, publicUniverse)
}
