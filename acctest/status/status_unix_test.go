//go:build unix

package status

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"runshim/acctest/emulator"
	"runshim/acctest/machine"
	"runshim/acctest/rig"
	rt "runshim/internal/repotest"
)

const wantedStatus = `  NAME      READY  IMAGE              TRAFFIC                  WRITTEN (UTC)     BY
! api       yes    gcr.io/demo/app:2  100% api-00002-rev       2025-01-01 00:02  pipeline@example.com
      Drift that nothing keeps: env.MODE
! gone      NO     (none serving)     -                        -                 -
      It was deleted outside Terraform.
  quiet     yes    gcr.io/demo/app:1  100% quiet-00001-rev     2025-01-01 00:01  deployer@example.com
! unlisted  yes    gcr.io/demo/app:3  100% unlisted-00002-rev  2025-01-01 00:02  pipeline@example.com
      Drift that nothing keeps: image
      A plan stops here.
! web       yes    gcr.io/demo/app:1  100% web-00002-rev       2025-01-01 00:02  pipeline@example.com
      Drift that nothing keeps: template.scaling.min_instance_count

google_cloud_run_v2_service.this["api"]
  image        share     gcr.io/demo/app:2, configured gcr.io/demo/app:1
  env.BYPASS   allow     not configured
  env.MODE     allow: the next apply reverts it
google_cloud_run_v2_service.this["gone"]
  It was deleted outside Terraform.
google_cloud_run_v2_service.this["unlisted"]
  image   no list: an apply would revert it (gcr.io/demo/app:3, configured gcr.io/demo/app:1)
  A plan stops here, since it would undo a deploy. That error names the ways on.
google_cloud_run_v2_service.this["web"]
  template.scaling.min_instance_count   no list: the next apply reverts it

4 resources need attention:
  api: drift that nothing keeps
  gone: deleted outside Terraform
  unlisted: a plan stops, drift that nothing keeps
  web: drift that nothing keeps
`

func TestStatus(t *testing.T) {
	t.Parallel()
	m := applied(t, rig.Setup{Upstream: machine.SmallUpstream}, "drift")
	if got := m.Runshim(0, "status", "--detailed-exitcode").Output(); !strings.HasSuffix(got, "\nWhat is live is what the configuration says.\n") {
		t.Errorf("after an apply:\n%s", got)
	}

	m.edit("api", set("image", "gcr.io/demo/app:2"), set("env.BYPASS", "yes\x1b[2J"), set("env.MODE", "lax"))
	m.edit("unlisted", set("image", "gcr.io/demo/app:3"))
	m.edit("web", emulator.Change{Path: "template.scaling.minInstanceCount", JSON: "3"})
	m.deleteBehindTheState("gone")
	temporary := t.TempDir()
	m.Setenv("TMPDIR", temporary)
	m.Setenv("RUNSHIM_REPORT", "report")
	m.Setenv("TF_CLI_ARGS_plan", "-refresh=false -lock=true")
	m.wrapCLI()
	files, requests := rt.Tree(t, m.Dir), len(m.Emulator.Requests())
	m.lockState()

	if diff := cmp.Diff(wantedStatus, m.Runshim(0, "status").Output()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	rt.Contains(t, m.Runshim(0, "status", "-show-values", "--", "terraform", "plan", `-replace=google_cloud_run_v2_service.this["web"]`).Stdout,
		`"yes\x1b[2J", not configured`, "(lax, configured strict)", "(3, configured 1)", "The plan replaces it")

	wantJSON(t, m.Runshim(2, "status", "--recursive", "--json", "--detailed-exitcode").Stdout, map[string]string{
		"[format_version,ok,errors]":                          `["1.0", true, []]`,
		"root_modules.#.[path,ok,errors,warnings]":            `[[".", true, [], []]]`,
		"root_modules.0.resources.#.[deleted,stops,fields.#]": `[[false, false, 3], [true, false, 0], [false, true, 1], [false, false, 1]]`,
		"root_modules.0.resources.0.fields.[0,1]": `[
			{"field": "image", "list": "share", "kept": true, "is_live": true, "is_configured": true, "sensitive": false, "live": "gcr.io/demo/app:2", "configured": "gcr.io/demo/app:1"},
			{"field": "env.BYPASS", "list": "allow", "kept": true, "is_live": true, "is_configured": false, "sensitive": false}]`,
	})

	if diff := cmp.Diff(files, rt.Tree(t, m.Dir)); diff != "" {
		t.Errorf("status wrote in the root module:\n%s", diff)
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("status left %v", left)
	}
	made := m.Emulator.Requests()[requests:]
	if reads := emulator.Reads(made, emulator.Ref{Kind: emulator.Service, Name: "api"}); reads != 3 || slices.ContainsFunc(made, emulator.Request.IsWrite) {
		t.Errorf("want one read of a service for each of three runs, and no write: %v", made)
	}
}

func TestStatusSaysWhatItCannotVouchFor(t *testing.T) {
	t.Parallel()
	m := applied(t, rig.Setup{Upstream: machine.SmallUpstream}, "drift")
	configuration := m.Read("main.tf")
	rt.Must(t, m.Write("main.tf", strings.Replace(configuration, "strict", "edited", 1)))
	rt.Contains(t, m.Runshim(0, "status").Output(), "edits that are not applied yet")

	m.edit("api", set("image", "gcr.io/demo/app:2"))
	_, withoutBlock, _ := strings.Cut(configuration, "\n\n")
	const opening = `resource "google_cloud_run_v2_service" "this" {`
	rt.Must(t, m.Write("main.tf", strings.Replace(withoutBlock, opening, opening+"\n"+`annotations = { "runshim/share" = "image" }`, 1)))
	rt.Contains(t, m.Runshim(0, "status").Output(), "image   share", "but see the warnings", "Warning: a run without runshim would not honour the lists")

	rt.Must(t, m.Write("main.tf", configuration))
	m.Setenv("RUNSHIM_DISABLE", "all")
	result := m.Runshim(2, "status", "--detailed-exitcode")
	rt.Contains(t, result.Output(), "gcr.io/demo/app:2", "api: changes that were not examined", "RUNSHIM_DISABLE", `this["api"] has changes that runshim did not examine`)

	m.Emulator.FailReads(true)
	result = m.Runshim(1, "status", "--json", "--detailed-exitcode")
	rt.Contains(t, gjson.Get(result.Stdout, "[ok,root_modules.0.resources,root_modules.0.errors]|@ugly").Raw, "[false,[],", "403")
}

// deleteBehindTheState destroys a service, and puts the state back.
func (m rootModule) deleteBehindTheState(name string) {
	m.T.Helper()
	state := m.Read("terraform.tfstate")
	m.On(rig.Runshim).TF(0, "destroy", "-auto-approve", `-target=google_cloud_run_v2_service.this["`+name+`"]`)
	rt.Must(m.T, m.Write("terraform.tfstate", state))
}

// wrapCLI lays out the CLI as setup-terraform does, with a wrapper that must not run.
func (m rootModule) wrapCLI() {
	m.T.Helper()
	bin := m.T.TempDir()
	rt.Must(m.T, os.Symlink(m.CLIPath, filepath.Join(bin, "terraform-bin")))
	rt.Must(m.T, os.WriteFile(filepath.Join(bin, "terraform"), []byte("#!/bin/sh\nexit 9\n"), 0o755))
	m.Setenv("PATH", bin+":"+os.Getenv("PATH"))
}

// lockState holds the state's lock as a running apply does, until this process
// next closes that file.
func (m rootModule) lockState() {
	m.T.Helper()
	state, err := os.OpenFile(filepath.Join(m.Dir, "terraform.tfstate"), os.O_RDWR, 0)
	rt.Must(m.T, err)
	m.T.Cleanup(func() { _ = state.Close() })
	rt.Must(m.T, syscall.FcntlFlock(state.Fd(), syscall.F_SETLK, &syscall.Flock_t{Type: syscall.F_WRLCK}))
}
