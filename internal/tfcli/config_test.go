package tfcli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl"

	"runshim/internal/locate"
	"runshim/internal/lockfile"
	rt "runshim/internal/repotest"
)

type method struct {
	Path    string
	Exclude []string
}

// decoded is a configuration as the CLIs' own HCL library reads it.
type decoded struct {
	Cache        string `hcl:"plugin_cache_dir"`
	Checkpoint   bool   `hcl:"disable_checkpoint"`
	Credentials  map[string]map[string]string
	Novel        map[string]int
	Installation struct {
		Overrides map[string]string `hcl:"dev_overrides"`
		Mirror    method            `hcl:"filesystem_mirror"`
		Direct    *method
	} `hcl:"provider_installation"`
}

func TestWithOverridesKeepsTheUsersConfiguration(t *testing.T) {
	const native = `# Mine.
plugin_cache_dir   = "$HOME/${CACHE}"
disable_checkpoint = false
novel { retries = 3 }
provider_installation {
  dev_overrides {
    "registry.terraform.io/HashiCorp/google" = "/old"
    "hashicorp/aws"                          = "/aws"
  }
  filesystem_mirror { path = "C:\\my mirror" }
  direct { exclude = ["a/b", "c/*"] }
}`
	for name, main := range map[string]string{
		"HCL":  native,
		"CRLF": strings.ReplaceAll(native, "\n", "\r\n"),
		"JSON": `{"plugin_cache_dir": "$HOME/${CACHE}", "novel": {"retries": 3}, "provider_installation": {
			"dev_overrides": {"google": "/old", "hashicorp/aws": "/aws"},
			"filesystem_mirror": [{"path": "C:\\my mirror"}], "direct": [{"exclude": ["a/b", "c/*"]}]}}`,
	} {
		t.Run(name, func(t *testing.T) {
			r := rt.New(t)
			rt.Write(t, filepath.Join(r.Home, ".terraformrc"), main)
			rt.Write(t, filepath.Join(r.Home, ".terraform.d/credentials.tfrc.json"), `{"credentials": {"a.example": {"token": "t\"1"}, "b.example": {"token": "t2"}}}`)
			rt.Write(t, filepath.Join(r.Home, ".terraform.d/more.tfrc"), "plugin_cache_dir = \"/later\"\ndisable_checkpoint = true")
			rt.Write(t, filepath.Join(r.Home, ".terraform.d/checkpoint_cache"), "not configuration")
			config, err := LoadConfig(Terraform)
			rt.Must(t, err)
			text := config.WithOverrides(map[string]string{"hashicorp/google": `C:\new dir`})

			want := decoded{Cache: "$HOME/${CACHE}", Checkpoint: true, Novel: map[string]int{"retries": 3},
				Credentials: map[string]map[string]string{"a.example": {"token": `t"1`}, "b.example": {"token": "t2"}}}
			want.Installation.Overrides = map[string]string{"hashicorp/aws": "/aws", "hashicorp/google": `C:\new dir`}
			want.Installation.Mirror.Path = `C:\my mirror`
			want.Installation.Direct = &method{Exclude: []string{"a/b", "c/*"}}
			var got decoded
			rt.Must(t, hcl.Unmarshal(text, &got))
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("(-want +got):\n%s\nin:\n%s", diff, text)
			}
		})
	}
}

func TestWithOverridesKeepsTheRegistryForOtherProviders(t *testing.T) {
	rt.New(t)
	config, err := LoadConfig(Terraform)
	rt.Must(t, err)
	var got decoded
	rt.Must(t, hcl.Unmarshal(config.WithOverrides(map[string]string{"hashicorp/google": "/new"}), &got))
	if got.Installation.Direct == nil {
		t.Error("no direct block")
	}
}

func TestWhichFileCounts(t *testing.T) {
	for _, c := range []struct {
		flavor   Flavor
		variable string
		files    string
		want     string
	}{
		{Terraform, "", ".terraformrc .tofurc", ".terraformrc"},
		{Terraform, "", ".terraform.d/a.tfrc", ".terraform.d/a.tfrc"},
		{Terraform, "", "xdg/opentofu/tofurc", ""},
		{Terraform, "TF_CLI_CONFIG_FILE", "chosen .terraformrc .terraform.d/a.tfrc", "chosen"},
		{Terraform, "TERRAFORM_CONFIG", "chosen .terraformrc", "chosen"},
		{OpenTofu, "", ".terraformrc .tofurc", ".tofurc"},
		{OpenTofu, "", ".terraformrc xdg/opentofu/tofurc", ".terraformrc"},
		{OpenTofu, "", "xdg/opentofu/tofurc", "xdg/opentofu/tofurc"},
		{OpenTofu, "", "xdg/opentofu/a.tfrc", "xdg/opentofu/a.tfrc"},
	} {
		r := rt.New(t)
		t.Setenv("XDG_CONFIG_HOME", filepath.Join(r.Home, "xdg"))
		t.Setenv("ROOT", "")
		if c.variable != "" {
			t.Setenv(c.variable, filepath.Join(r.Home, "chosen"))
		}
		for file := range strings.FieldsSeq(c.files) {
			rt.Write(t, filepath.Join(r.Home, file), `provider_installation { dev_overrides { "hashicorp/google" = "${ROOT}`+file+`" } }`)
		}
		config, err := LoadConfig(c.flavor)
		rt.Must(t, err)
		if got, _ := config.Override(lockfile.Address{Host: c.flavor.Host(), Namespace: "hashicorp", Type: "google"}); got != c.want {
			t.Errorf("%+v: read %q", c, got)
		}
	}
}

func TestABrokenFileIsNamedAndNotQuoted(t *testing.T) {
	for _, src := range []string{`credentials "a" { token = "secret`, `{"credentials": {"a": {"token": "secret\q"}}}`, `token = "secret\400"`} {
		path := filepath.Join(rt.New(t).Home, ".terraformrc")
		rt.Write(t, path, src)
		_, err := LoadConfig(Terraform)
		rt.Fails(t, err, path)
		if strings.Contains(err.Error(), "secret") {
			t.Error(err)
		}
	}
}

func TestPick(t *testing.T) {
	for _, c := range []struct {
		heading, address, onPath string
		want                     Flavor
	}{
		{"", rt.Google, "terraform tofu", Terraform},
		{"", rt.Tofu, "terraform tofu", OpenTofu},
		{"", rt.Tofu, "", OpenTofu},
		{"", rt.Tofu, "terraform", Terraform},
		{"", rt.Mirrored, "tofu", OpenTofu},
		{`# Maintained by "tofu init".`, rt.Mirrored, "terraform tofu", OpenTofu},
	} {
		r := rt.New(t)
		rt.Write(t, r.LockPath(), c.heading+"\n")
		r.Lock(c.address, "7.0.0", "h1:any")
		repo, err := locate.Open(r.Dir)
		rt.Must(t, err)
		t.Setenv("PATH", r.Dir)
		for name := range strings.FieldsSeq(c.onPath) {
			rt.Must(t, os.WriteFile(name, nil, 0o755))
		}
		if got := Choose(repo); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestCommand(t *testing.T) {
	type reading struct {
		Flavor   Flavor
		Dir      string
		Installs bool
	}
	for line, want := range map[string]reading{
		"terraform":                           {Terraform, ".", false},
		"/bin/tofu -chdir=init plan":          {OpenTofu, "init", false},
		"terraform1.5.7 -chdir=a init":        {Terraform, "a", true},
		"Terraform.exe providers lock":        {Terraform, ".", true},
		"tofu_v1.11.5 providers schema -json": {OpenTofu, ".", false},
		"terraform workspace select init":     {Terraform, ".", false},
		"terraform-docs .":                    {"", ".", false},
	} {
		command := ParseCommand(strings.Fields(line))
		got := reading{"", command.Dir("."), command.Installs()}
		if flavor, ok := FlavorOf(command.Program); ok {
			got.Flavor = flavor
		}
		if got != want {
			t.Errorf("%s: got %+v, want %+v", line, got, want)
		}
	}
}
