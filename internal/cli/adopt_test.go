package cli

import (
	"strings"
	"testing"

	rt "runshim/internal/repotest"
)

func TestAdoptNamesLastWhatItCannotProtect(t *testing.T) {
	installed(t)
	writeAll(t, textByName{"main.tf": aService, "provider.tf.json": `{"provider": {"google": {}}}`})
	before := rt.Tree(t, ".")
	_, stderr := invoke(t, 0, "adopt")
	rt.Contains(t, stderr, "runshim does not edit JSON")
	if !strings.HasSuffix(stderr, "`runshim check --strict` fails there:\n  .\n") {
		t.Error(stderr)
	}
	wantTree(t, before)
}
