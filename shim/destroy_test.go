package shim

import (
	"strings"
	"testing"
)

func TestWhichCommandsDestroy(t *testing.T) {
	for line, want := range map[string]bool{
		"terraform destroy -auto-approve":         true,
		"tofu -chdir=prod destroy":                true,
		"terraform plan -out tfplan -destroy":     true,
		"terraform apply --destroy=true":          true,
		"terraform apply -destroy -destroy=false": false,
		"terraform apply destroy":                 false,
		"terraform plan -out destroy":             false,
		"terraform -chdir=destroy apply":          false,
		"terraform apply -var mode=-destroy":      false,
		"destroy apply":                           false,
		"terraform":                               false,
		"":                                        false,
	} {
		if got := asksToDestroy(strings.Fields(line)); got != want {
			t.Errorf("%q: got %v", line, got)
		}
	}
}

func TestTheCLIsVariablesCountAsArguments(t *testing.T) {
	for _, c := range []struct {
		variable, text, line string
		want                 bool
	}{
		{"TF_CLI_ARGS", "-no-color -destroy", "terraform apply", true},
		{"TF_CLI_ARGS_plan", "-destroy", "terraform plan", true},
		{"TF_CLI_ARGS_plan", "-destroy", "terraform apply", false},
		{"TF_CLI_ARGS_plan", "-destroy", "terraform plan -destroy=false", false},
		{"TF_CLI_ARGS", "-var 'note=do not -destroy this'", "terraform apply", false},
	} {
		t.Run(c.variable, func(t *testing.T) {
			if t.Setenv(c.variable, c.text); asksToDestroy(strings.Fields(c.line)) != c.want {
				t.Errorf("%+v is wrong", c)
			}
		})
	}
}
