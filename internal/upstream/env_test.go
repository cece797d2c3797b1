package upstream

import (
	"slices"
	"testing"
)

func TestChildEnv(t *testing.T) {
	const noProfile = "GODEBUG=memprofilerate=0"
	for name, c := range map[string]struct {
		environ []string
		dir     string
		want    []string
	}{
		"Terraform's certificate is for runshim": {[]string{"A=1", "PLUGIN_CLIENT_CERT=x"}, "", []string{"A=1", "GOGC=400", noProfile, "TF_LOG_SDK=off"}},
		"the user's GOGC and log":                {[]string{"GOGC=50", "TF_LOG=info"}, "", []string{"GOGC=50", "TF_LOG=info", noProfile}},
		"the user's GODEBUG":                     {[]string{"GODEBUG=http2client=0"}, "", []string{"GODEBUG=http2client=0", "GOGC=400", "TF_LOG_SDK=off"}},
		"the user's GOMEMLIMIT":                  {[]string{"GOMEMLIMIT=1GiB"}, "", []string{"GOMEMLIMIT=1GiB", noProfile, "TF_LOG_SDK=off"}},
		"a private folder":                       {[]string{"GOGC=off"}, "/d", []string{"GOGC=off", "PLUGIN_UNIX_SOCKET_DIR=/d", "TMPDIR=/d", noProfile, "TF_LOG_SDK=off"}},
	} {
		if got := childEnv(c.environ, c.dir); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
