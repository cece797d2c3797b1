// Package tools fetches the real programs that the acceptance tests drive
// (Terraform, OpenTofu and the google provider) and caches them outside the
// checkout.
package tools

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/hashicorp/go-version"
)

// Product is a program's name, as conda-forge spells it.
type Product string

// The products that can be fetched.
const (
	Terraform Product = "terraform"
	OpenTofu  Product = "opentofu"
	Google    Product = "terraform-provider-google"
)

// Tool is one version of a product.
type Tool struct {
	Product Product
	Version string
}

// The CLIs that runshim is tested with.
var (
	Terraform15  = Tool{Terraform, "1.5.7"}
	Terraform114 = Tool{Terraform, "1.14.9"}
	Terraform115 = Tool{Terraform, "1.15.5"}
	OpenTofu111  = Tool{OpenTofu, "1.11.5"}
)

// LatestUpstream is the newest version of the google provider under test.
const LatestUpstream = "7.33.0"

// Platform names this machine as provider packages do.
const Platform = runtime.GOOS + "_" + runtime.GOARCH

// Upstream returns the google provider at a version.
func Upstream(version string) Tool { return Tool{Google, version} }

// ParseCLI reads "terraform-VERSION" or "opentofu-VERSION".
func ParseCLI(s string) (Tool, error) {
	name, v, _ := strings.Cut(s, "-")
	product := Product(name)
	if _, err := version.NewSemver(v); err != nil || (product != Terraform && product != OpenTofu) {
		return Tool{}, fmt.Errorf("%q is not a CLI: write terraform-VERSION or opentofu-VERSION", s)
	}
	return Tool{product, v}, nil
}

func (t Tool) String() string { return string(t.Product) + "-" + t.Version }

// Command returns the name that the tool is run by: "terraform" or "tofu" for a CLI.
func (t Tool) Command() string {
	if t.Product == OpenTofu {
		return "tofu"
	}
	return string(t.Product)
}

// Executable returns the file name of a program on this platform.
func Executable(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}
