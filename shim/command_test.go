package shim

import (
	"strings"
	"testing"
)

const loader = "/lib64/ld-linux-x86-64.so.2 "

func TestTheCommandIsFoundAfterOptionsAndPrograms(t *testing.T) {
	for line, want := range map[string]string{
		"terraform validate":                                     "validate",
		"/usr/bin/tofu -chdir=envs/prod test -verbose":           "test",
		"terraform -chdir=destroy apply":                         "apply",
		"destroy apply":                                          "apply",
		"terraform workspace new destroy":                        "workspace",
		"terraform newer-than-runshim destroy":                   "newer-than-runshim",
		loader + "terraform -chdir=x destroy":                    "destroy",
		loader + "/opt/bin/tf validate":                          "validate",
		loader + "--inhibit-cache --library-path test ./tf plan": "plan",
		loader + "--argv0 destroy /bin/tofu -chdir=x apply":      "apply",
		"/lib/ld-musl-x86_64.so.1 -- /bin/tofu destroy":          "destroy",
		"/usr/bin/qemu-x86_64 /opt/bin/tf tf plan":               "plan",
		loader + "/bin/terraform":                                "",
		loader + "--preload":                                     "",
		"terraform":                                              "",
		"":                                                       "",
	} {
		if got := parseCommand(strings.Fields(line)).name; got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func TestWhichCommandsMayApplyTheirPlan(t *testing.T) {
	for line, want := range map[string]bool{
		"terraform destroy -auto-approve":         false,
		"terraform refresh":                       false,
		"terraform import a.b id":                 false,
		"terraform console -plan":                 false,
		"terraform plan -out tfplan -destroy":     false,
		"terraform plan -refresh-only":            false,
		"terraform apply --destroy=true":          false,
		"terraform apply -var a=b -refresh-only":  false,
		loader + "/bin/tofu -chdir=prod destroy":  false,
		"terraform plan":                          true,
		"terraform test":                          true,
		"terraform apply -refresh=false":          true,
		"terraform apply -destroy -destroy=false": true,
		"terraform apply -refresh-only tfplan":    true,
		"terraform apply destroy":                 true,
		"terraform plan -out destroy":             true,
		"terraform plan -out -destroy":            true,
		"terraform apply -var mode=-destroy":      true,
		"terraform":                               true,
		"":                                        true,
	} {
		if got := parseCommand(strings.Fields(line)).mayApplyPlan(); got != want {
			t.Errorf("%q: got %v", line, got)
		}
	}
}

func TestTheCLIsVariablesCountAsArguments(t *testing.T) {
	for _, c := range []struct {
		variable, text, line string
		mayApply             bool
	}{
		{"TF_CLI_ARGS", "-no-color -destroy", "terraform apply", false},
		{"TF_CLI_ARGS", "destroy -auto-approve", "terraform -chdir=prod", false},
		{"TF_CLI_ARGS", "destroy", "", true},
		{"TF_CLI_ARGS_plan", "-destroy", "terraform plan", false},
		{"TF_CLI_ARGS_plan", "-destroy", "terraform apply", true},
		{"TF_CLI_ARGS_plan", "-destroy", "terraform plan -destroy=false", true},
		{"TF_CLI_ARGS", "-var 'note=do not -destroy this'", "terraform apply", true},
	} {
		t.Run(c.variable, func(t *testing.T) {
			if t.Setenv(c.variable, c.text); parseCommand(strings.Fields(c.line)).mayApplyPlan() != c.mayApply {
				t.Errorf("%+v is wrong", c)
			}
		})
	}
}
