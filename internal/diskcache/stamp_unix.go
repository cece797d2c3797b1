//go:build unix

package diskcache

import "golang.org/x/sys/unix"

func stampOf(path string) (stamp, error) {
	var stat unix.Stat_t
	err := unix.Stat(path, &stat)
	//nolint:unconvert // The device's type differs between systems.
	return stamp{uint64(stat.Dev), stat.Ino, stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano()}, err
}
