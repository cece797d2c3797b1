package guard

import (
	"testing"

	"runshim/acctest/rig"
	rt "runshim/internal/repotest"
)

// A misspelt argument stands for one that a later upstream has removed.
func TestTheGuardOutlastsTheLossOfAnArgument(t *testing.T) {
	t.Parallel()
	m := newMachine(t, rig.Setup{}, files{"main.tf": `provider "google" {}` + service("api")})
	m.OK("$TF init && runshim require && cp runshim_override.tf whole")
	for _, lost := range []string{"ml_engine", "source_repo", "security_center"} {
		m.Stops("sed s/"+lost+"/removed/ whole >runshim_override.tf && $TF apply -auto-approve", sentence)
	}
	m.OK("runshim install && runshim check")

	m.WriteFiles(files{"runshim_override.tf": `provider "google" {` + "\n" + `removed_custom_endpoint = "` + sentence + "\"\n}\n"})
	m.Stops("runshim check", "the guard is off for provider google", "no removed_custom_endpoint", "`runshim require`")
	rt.Contains(t, m.OK("runshim require && runshim check"), "Guarded: google")
}

func TestAnOverrideFileThatDisarmsTheBlockFailsCheck(t *testing.T) {
	t.Parallel()
	m := newMachine(t, rig.Setup{}, files{"main.tf": "provider \"google\" {\nrunshim {}\n}" + service("api")})
	m.Stops("$TF init && runshim require && $TF plan", "Unsupported block type")
	m.WriteFiles(files{"mine_override.tf.json": `{"provider": {"google": {"region": "us-central1"}}}`})
	m.OK("$TF plan")
	m.Stops("runshim install && runshim check", "mine_override.tf.json overrides provider google")
}
