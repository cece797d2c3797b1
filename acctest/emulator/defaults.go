package emulator

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
)

const (
	defaultTimeoutSeconds    = 300
	defaultJobTimeoutSeconds = 600
	defaultConcurrency       = 80
	defaultPort              = 8080
	defaultPortName          = "http1"
	defaultProbeSeconds      = 240

	// What a probe that was sent gets for the values that it leaves out.
	probeTimeoutSeconds   = 1
	probePeriodSeconds    = 10
	probeFailureThreshold = 3

	probeTypeKey = "run.googleapis.com/startupProbeType"

	cloudSQLVolume = "cloudsql"
	cloudSQLPath   = "/cloudsql"
)

// defaultMaximums returns the default maximum of instances on the service and on its template. Zero is none.
func (o Options) defaultMaximums() (service, template int32) {
	switch {
	case o.Year2020:
		return 0, 1000
	case o.ServiceMaximum:
		return 20, 0
	}
	return 0, 100
}

// connector returns a VPC connector's name as it is stored.
func (o Options) connector(sent string) string {
	if o.ShortConnector {
		return sent[strings.LastIndex(sent, "/")+1:]
	}
	return sent
}

// network returns the network of an interface, which is looked up from its subnetwork if it was not sent.
// The subnetwork "default" is in the network "default", and any other in one that is named after it.
func network(sent, subnetwork string) (string, error) {
	const prefix = "network-of-"
	if subnetwork == "" {
		return sent, nil
	}
	found := path.Base(subnetwork)
	if found != "default" {
		found = prefix + found
	}
	if strings.HasPrefix(sent, prefix) && sent != found {
		return "", invalid("The subnetwork %q does not belong to the network %q.", subnetwork, sent)
	}
	return cmp.Or(sent, found), nil
}

// probeType returns the value of the server's label for a startup probe.
func probeType(isTCP bool, periodSeconds int64) string {
	if isTCP && periodSeconds == defaultProbeSeconds {
		return "Default"
	}
	return "Custom"
}

// limits fills in each missing limit on its own, for one of so many containers.
func (o Options) limits(sent map[string]string, containers int) map[string]string {
	limits := map[string]string{"cpu": "1000m", "memory": "512Mi"}
	switch {
	case o.Year2020:
		limits["memory"] = "256M"
	case containers > 1:
		limits["memory"] = "256Mi"
	}
	maps.Copy(limits, sent)
	if !o.Respell {
		return limits
	}
	if cpus, err := strconv.Atoi(limits["cpu"]); err == nil {
		limits["cpu"] = strconv.Itoa(cpus*1000) + "m"
	}
	if digits, ok := strings.CutSuffix(limits["memory"], "Mi"); ok {
		if mebibytes, err := strconv.Atoi(digits); err == nil && mebibytes%1024 == 0 {
			limits["memory"] = strconv.Itoa(mebibytes/1024) + "Gi"
		}
	}
	return limits
}

// defaultConcurrencyV1 returns what a concurrency of 0 means with a limit of CPU, such as "0.5" or "500m".
func defaultConcurrencyV1(cpu string) int64 {
	whole := 1.0
	digits, inThousandths := strings.CutSuffix(cpu, "m")
	if inThousandths {
		whole = 1000
	}
	if amount, err := strconv.ParseFloat(digits, 64); err == nil && amount < whole {
		return 1
	}
	return defaultConcurrency
}

// cloudSQLLast moves the Cloud SQL volume, or its mount, to the end.
func cloudSQLLast[T any](list []T, name func(T) string) {
	rank := func(entry T) int {
		if name(entry) == cloudSQLVolume {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(list, func(a, b T) int { return cmp.Compare(rank(a), rank(b)) })
}

// A container is what both API versions check of one.
type container struct {
	name, image string
	env, mounts []string
}

// checkContainers refuses what Cloud Run would, and reports whether the Cloud SQL volume lacks a mount.
func checkContainers(containers []container, volumes []string) (unmounted bool, err error) {
	if len(containers) == 0 {
		return false, invalid("The template has no container.")
	}
	if len(slices.Compact(slices.Sorted(slices.Values(volumes)))) != len(volumes) {
		return false, invalid("Two volumes have the same name.")
	}
	unmounted = slices.Contains(volumes, cloudSQLVolume)
	for i, c := range containers {
		switch {
		case c.image == "":
			return false, invalid("Container %d has no image.", i)
		case slices.Contains(c.env, ""):
			return false, invalid("Container %d has a variable without a name.", i)
		case c.name != "" && slices.ContainsFunc(containers[:i], func(other container) bool { return other.name == c.name }):
			return false, invalid("Two containers are named %q.", c.name)
		}
		for _, mount := range c.mounts {
			if !slices.Contains(volumes, mount) {
				return false, invalid("Container %d mounts %q, which is not a volume.", i, mount)
			}
			unmounted = unmounted && mount != cloudSQLVolume
		}
	}
	return unmounted, nil
}

// ingressContainer returns the one container of a service that has a port, or else the first.
func ingressContainer[T any](containers []*T, hasPort func(*T) bool) (*T, error) {
	i := max(0, slices.IndexFunc(containers, hasPort))
	if slices.ContainsFunc(containers[i+1:], hasPort) {
		return nil, invalid("The template should contain exactly one container with an exposed port.")
	}
	return containers[i], nil
}

func each[T, U any](list []T, f func(T) U) []U {
	results := make([]U, len(list))
	for i, entry := range list {
		results[i] = f(entry)
	}
	return results
}
