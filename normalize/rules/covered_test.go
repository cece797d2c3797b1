package rules

import (
	"testing"

	"runshim/normalize/fieldpath"
)

func TestCovering(t *testing.T) {
	const v1, v2, mapping = "google_cloud_run_service", "google_cloud_run_v2_service", "google_cloud_run_domain_mapping"
	for _, c := range [][3]string{
		{v2, "client_version", "client-marks"},
		{v2, "template[0].revision", "revision-name"},
		{v2, "template[0].containers[1].name", "container-name"},
		{v2, `template[0].labels["commit-sha"]`, "deploy-labels"},
		{v2, `labels["managed-by"]`, ""},
		{v2, `labels["run.googleapis.com/satisfiesPzs"]`, "server-keys"},
		{v1, `metadata[0].labels["run.googleapis.com/satisfiesPzs"]`, "server-keys"},
		{v1, `metadata[0].annotations["run.googleapis.com/ingress"]`, ""},
		{v1, "template[0].spec[0].volumes[0].name", ""},
		{mapping, `metadata[0].labels["cloud.googleapis.com/location"]`, "mapping-labels"},
	} {
		if words, _ := fieldpath.Parse(c[1]); Covering(c[0], words) != c[2] {
			t.Errorf("%s on %s: got %q, want %q", c[1], c[0], Covering(c[0], words), c[2])
		}
	}
}
