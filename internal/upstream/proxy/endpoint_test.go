package proxy

import (
	"path/filepath"
	"testing"

	rt "runshim/internal/repotest"
)

type texts = map[string]string

func getenv(variables texts) func(string) string {
	return func(name string) string { return variables[name] }
}

func TestEndpoint(t *testing.T) {
	const credentials = `{"universe_domain": "example.net"}`
	file := filepath.Join(t.TempDir(), "key.json")
	rt.Write(t, file, credentials)
	for _, c := range []struct {
		api                  API
		path                 string
		arguments, variables texts
		want                 string
	}{
		{api: v2, want: "https://run.googleapis.com/v2/"},
		{api: v1, path: "apis/serving", want: "https://l-run.googleapis.com/"},
		{api: v1, path: "serving", want: "https://l-run.googleapis.com/apis/"},
		{api: v2, arguments: texts{"universe_domain": "example.org"}, want: "https://run.example.org/v2/"},
		{api: v2, arguments: texts{"credentials": credentials}, want: "https://run.example.net/v2/"},
		{api: v2, variables: texts{"GOOGLE_CREDENTIALS": file}, want: "https://run.example.net/v2/"},
		{api: v2, arguments: texts{"access_token": "t"}, variables: texts{"GOOGLE_CREDENTIALS": file}, want: "https://run.googleapis.com/v2/"},
		{api: v2, arguments: texts{v1.Argument: "one/"}, variables: texts{v2.variable: "two/"}, want: "two/"},
		{api: v1, arguments: texts{v1.Argument: "{{region}}/{{location}}/", "region": "r"}, variables: texts{v1.variable: "two/"}, want: "r/l/"},
		{api: v2, arguments: texts{v2.Argument: "googleapis.com/", "universe_domain": "example.org"}, want: "googleapis.com/"},
	} {
		if got := service.fill(Config{c.arguments, getenv(c.variables)}.endpoint(c.api, c.path)); got != c.want {
			t.Errorf("with %v and %v: got %q, want %q", c.arguments, c.variables, got, c.want)
		}
	}
}

func TestUsesClientCertificate(t *testing.T) {
	for _, c := range []struct {
		name, value string
		want        bool
	}{
		{"GOOGLE_API_USE_CLIENT_CERTIFICATE", "True", true},
		{"GOOGLE_API_USE_CLIENT_CERTIFICATE", "false", false},
		{"GOOGLE_API_USE_MTLS_ENDPOINT", "always", true},
		{"GOOGLE_API_USE_MTLS_ENDPOINT", "auto", false},
		{"GOOGLE_API_USE_MTLS", "always", true},
	} {
		if got := UsesClientCertificate(getenv(texts{c.name: c.value})); got != c.want {
			t.Errorf("%s=%s: got %t", c.name, c.value, got)
		}
	}
}
