// Command stub is what a CLI or runshim launches in place of upstream under
// -short. It hands its environment to a standby.Keeper, prints the handshake
// that it gets back, and lives until the keeper hangs up.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
)

// pin is set when the stub is linked, so that each pin's has its own checksum.
var pin string

func main() {
	signal.Ignore(os.Interrupt) // as every provider does
	if err := run(); err != nil {
		fmt.Fprintf(os.Stderr, "the stub of upstream %s: %v\n", pin, err)
		os.Exit(1)
	}
}

func run() error {
	keeper, err := net.Dial("unix", os.Getenv("STANDBY_SOCKET"))
	if err != nil {
		return err
	}
	if err := json.NewEncoder(keeper).Encode(os.Environ()); err != nil {
		return err
	}
	_, err = io.Copy(os.Stdout, keeper)
	return err
}
