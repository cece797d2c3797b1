// Command runshim stands in front of the google and google-beta providers and
// keeps false diffs out of Cloud Run plans. It is a provider when Terraform
// launches it, and a command line otherwise.
package main

import (
	"os"

	"runshim/internal/cli"
	"runshim/shim"
)

func main() {
	if shim.Launched() {
		shim.Serve(os.Args[0])
		return
	}
	os.Exit(cli.Main(os.Args[1:]))
}
