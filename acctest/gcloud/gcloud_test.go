package gcloud

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"runshim/acctest/emulator"
)

func TestEveryWayToAHostLeadsToTheEmulator(t *testing.T) {
	t.Setenv("NO_PROXY", "*")
	e := emulator.Start(emulator.Options{})
	defer e.Close()
	env, err := Gcloud{Emulator: e, Home: t.TempDir()}.environment(emulator.Project)
	if err != nil {
		t.Fatal(err)
	}
	values := map[string]string{}
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		values[name] = value
	}
	for want, names := range map[string]string{
		"":                                     "NO_PROXY no_proxy PATH",
		e.URL():                                "http_proxy https_proxy all_proxy grpc_proxy HTTP_PROXY HTTPS_PROXY ALL_PROXY GRPC_PROXY",
		strings.TrimPrefix(e.URL(), "http://"): "GCE_METADATA_ROOT GCE_METADATA_HOST GCE_METADATA_IP",
		e.URL() + "/gcloud/": "CLOUDSDK_API_ENDPOINT_OVERRIDES_RUN CLOUDSDK_API_ENDPOINT_OVERRIDES_SERVICEUSAGE " +
			"CLOUDSDK_API_ENDPOINT_OVERRIDES_CLOUDRESOURCEMANAGER",
	} {
		for name := range strings.FieldsSeq(names) {
			if values[name] != want {
				t.Errorf("%s is %q, want %q", name, values[name], want)
			}
		}
	}
}

func TestFlags(t *testing.T) {
	got, ok := Flags([]emulator.Change{
		{Path: "image", JSON: `"app:2"`}, {Path: "env.A", JSON: `"x,y"`}, {Path: "secret.DB", JSON: `"3"`}, {Path: "label.team"},
	})
	want := []string{"--image=app:2", "--update-env-vars=^|^A=x,y", "--update-secrets=^|^DB=db:3", "--remove-labels=team"}
	if diff := cmp.Diff(want, got); !ok || diff != "" {
		t.Errorf("ok = %t (-want +got):\n%s", ok, diff)
	}
	if _, ok := Flags([]emulator.Change{{Path: "containers.0.args", JSON: `["a"]`}}); ok {
		t.Error("a change without a flag was accepted")
	}
}
