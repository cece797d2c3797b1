package proxy

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"runshim/acctest/rig"
	"runshim/acctest/tools"
	rt "runshim/internal/repotest"
)

const secondStart = "runshim starts a second upstream process"

var (
	// proxied matches a request to the proxy in upstream's log, which lacks the random path.
	proxied = regexp.MustCompile(`(GET|PUT|PATCH|POST|DELETE) /runshim-proxy/(v\d)/`)
	// randomPath matches that path where it has not been left out.
	randomPath = regexp.MustCompile(`/[A-Z2-7]{26}/`)
)

// logOf runs commands, and returns their log at the most detailed level.
func (p *project) logOf(commands func()) string {
	p.T.Helper()
	path := filepath.Join(p.T.TempDir(), "log")
	p.Setenv("TF_LOG", "trace")
	p.Setenv("TF_LOG_PATH", path)
	commands()
	return rt.Read(p.T, path)
}

func TestOnlyAProtectedUpdatePassesAndLeavesNoTrace(t *testing.T) {
	for _, setup := range rig.Sample(
		rig.Setup{Upstream: "4.84.0", CLI: tools.Terraform115, Plain: true},
		rig.Setup{Upstream: "5.42.0", CLI: tools.Terraform15, Plain: true},
		rig.Setup{Upstream: "7.33.0", CLI: tools.OpenTofu111, Plain: true},
	) {
		t.Run(setup.CLI.String()+"/"+setup.Upstream, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, setup)
			log := p.logOf(func() {
				p.apply(0, "created")
				p.arguments = ""
				p.apply(0, "unprotected")
				p.arguments = block
				p.configure("protected")
				p.TF(0, "plan", "-out=plan")
			})
			rt.Contains(t, log, "PATCH /v2/", "PUT /v1/")
			lacks(t, "the log of a creation, an unprotected update and a plan", log, secondStart, "runshim-proxy")

			var output string
			log = p.logOf(func() { output = p.TF(0, "apply", "plan").Output() })
			p.Live("env.MODE", "protected")
			var requests []string
			for _, match := range proxied.FindAllStringSubmatch(log, -1) {
				requests = append(requests, match[1]+" "+match[2])
			}
			slices.Sort(requests)
			if got := strings.Join(slices.Compact(requests), ", "); got != "GET v1, GET v2, PATCH v2, PUT v1" {
				t.Errorf("the proxy got: %s", got)
			}
			if n := strings.Count(log, secondStart); n != 1 {
				t.Errorf("two updates started %d more processes", n)
			}
			if path := randomPath.FindString(log); path != "" {
				t.Errorf("the log has the proxy's path, %s", path)
			}
			lacks(t, "the log", log, token)
			lacks(t, "the output", output, token, "127.0.0.1")
			lacks(t, "the state", p.Read("terraform.tfstate"), "127.0.0.1")
			p.noFileHas(token)

			log = p.logOf(func() { p.TF(0, "plan", "-detailed-exitcode") })
			lacks(t, "the log of the next plan", log, secondStart, "runshim-proxy")
		})
	}
}

// noFileHas looks in the root module, the home folder and runshim's cache.
func (p *project) noFileHas(text string) {
	p.T.Helper()
	dirs := []string{p.Dir, p.Home}
	for _, entry := range p.Environ(rig.Runshim) {
		if cache, ok := strings.CutPrefix(entry, "RUNSHIM_CACHE_DIR="); ok {
			dirs = append(dirs, cache)
		}
	}
	for _, dir := range dirs {
		// Other tests share the cache, so a file may go while it is walked.
		_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
			content, _ := os.ReadFile(path)
			lacks(p.T, path, string(content), text)
			return nil
		})
	}
}

func TestTheWaysAroundTheProxy(t *testing.T) {
	t.Parallel()
	p := newProject(t, rig.Setup{})
	p.apply(0, "created")

	p.arguments = `runshim { disable = ["proxy"] }`
	p.apply(0, "disabled")
	if p.lastWriteHadEtag() {
		t.Error("the write passed through a proxy that is disabled")
	}

	p.arguments = block
	p.Setenv("GOOGLE_API_USE_CLIENT_CERTIFICATE", "true")
	p.apply(0, "with a certificate")
	if p.lastWriteHadEtag() {
		t.Error("the write passed through the proxy, which has no client certificate")
	}
	p.Live("env.MODE", "with a certificate")
}
