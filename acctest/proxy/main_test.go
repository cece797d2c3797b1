package proxy

import (
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"runshim/acctest/emulator"
	"runshim/acctest/machine"
	"runshim/acctest/rig"
	rt "runshim/internal/repotest"
)

func TestMain(m *testing.M) { machine.Main(m) }

const (
	token      = "ya29.secret-access-token"
	variableV1 = "GOOGLE_CLOUD_RUN_CUSTOM_ENDPOINT"
	variableV2 = "GOOGLE_CLOUD_RUN_V2_CUSTOM_ENDPOINT"
	block      = "runshim {}"
)

var (
	service   = emulator.Ref{Kind: emulator.Service, Name: "service"}
	serviceV1 = emulator.Ref{Kind: emulator.ServiceV1, Name: "v1"}
	both      = []emulator.Ref{service, serviceV1}
)

// resources has the provider's arguments and a variable's value to fill in.
const resources = `
provider "google" {
  %[1]s
}

resource "google_cloud_run_v2_service" "service" {
  name     = "service"
  location = "us-central1"
  template {
    containers {
      image = "example.com/app:1"
      env {
        name  = "MODE"
        value = %[2]q
      }
    }
  }
}

resource "google_cloud_run_service" "v1" {
  name     = "v1"
  location = "us-central1"
  template {
    spec {
      containers {
        image = "example.com/app:1"
        env {
          name  = "MODE"
          value = %[2]q
        }
      }
    }
  }
}
`

// A project has a v2 service and a v1 service, and runs the CLI through runshim.
type project struct {
	machine.Machine
	// arguments is the body of the provider block.
	arguments string
}

func newProject(t *testing.T, setup rig.Setup) *project {
	t.Helper()
	p := &project{machine.New(t, setup, nil).On(rig.Runshim), block}
	p.Setenv("GOOGLE_OAUTH_ACCESS_TOKEN", token)
	return p
}

func (p *project) configure(mode string) {
	p.T.Helper()
	p.WriteFiles(machine.Files{"main.tf": fmt.Sprintf(resources, p.arguments, mode)})
}

// apply gives the variable a value in both services, and requires an exit status.
func (p *project) apply(status int, mode string) rig.Result {
	p.T.Helper()
	p.configure(mode)
	return p.TF(status, "apply", "-auto-approve")
}

// writes returns the requests that have tried to update an object.
func (p *project) writes(ref emulator.Ref) []emulator.Request {
	var writes []emulator.Request
	for _, r := range p.Emulator.Requests() {
		if r.Ref.Name == ref.Name && r.IsWrite() && r.Method != http.MethodPost {
			writes = append(writes, r)
		}
	}
	return writes
}

func (p *project) lastWriteHadEtag() bool {
	writes := p.writes(service)
	return gjson.GetBytes(writes[len(writes)-1].Body, "etag").Exists()
}

// addUnknownField gives both services a field that no pin knows.
func (p *project) addUnknownField() { p.Set(unknownField, "kept") }

const unknownField = "containers.0.futureSetting"

// front returns a handler that passes requests on to the emulator.
func (p *project) front() http.Handler {
	target, err := url.Parse(p.Emulator.URL())
	rt.Must(p.T, err)
	return httputil.NewSingleHostReverseProxy(target)
}

func lacks(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if at := strings.Index(text, part); at >= 0 {
			t.Errorf("%s has %q: %s", what, part, text[max(0, at-200):min(len(text), at+200)])
		}
	}
}
