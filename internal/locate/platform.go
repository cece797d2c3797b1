package locate

import (
	"regexp"
	"runtime"
	"strings"
)

// A Platform is a system and an architecture as Terraform spells them, such as linux_amd64.
type Platform string

// ThisPlatform is the one that this program was built for.
const ThisPlatform = Platform(runtime.GOOS + "_" + runtime.GOARCH)

// Valid reports whether p has the form OS_ARCH. A package's neighbours, such as
// linux_amd64.upstream, do not.
func (p Platform) Valid() bool {
	ok, _ := regexp.MatchString(`^[a-z0-9]+_[a-z0-9]+$`, string(p))
	return ok
}

// Executable returns the file name of a program on p.
func (p Platform) Executable(name string) string {
	if strings.HasPrefix(string(p), "windows_") {
		return name + ".exe"
	}
	return name
}

// JoinPlatforms lists platforms for a message.
func JoinPlatforms(platforms []Platform) string {
	names := make([]string, len(platforms))
	for i, platform := range platforms {
		names[i] = string(platform)
	}
	return strings.Join(names, ", ")
}
