// Package proctree reads the processes under a command from Linux's /proc.
// Elsewhere it finds none.
package proctree

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Children returns the ids of a process's children.
func Children(pid int) []int {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	var children []int
	for _, list := range lists {
		text, _ := os.ReadFile(list)
		for field := range strings.FieldsSeq(string(text)) {
			if child, err := strconv.Atoi(field); err == nil {
				children = append(children, child)
			}
		}
	}
	return children
}

// Running reports whether a process exists and is not a zombie.
func Running(pid int) bool {
	state := status(pid, "State")
	return state != "" && state != "Z"
}

// PeakMemory returns the most bytes that a running process has had resident.
func PeakMemory(pid int) int {
	kilobytes, _ := strconv.Atoi(status(pid, "VmHWM"))
	return kilobytes << 10
}

// Program returns the path of a process's executable.
func Program(pid int) string {
	path, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", pid))
	return path
}

// status returns the first word of a line of a process's status.
func status(pid int, name string) string {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	for line := range strings.Lines(string(text)) {
		if words := strings.Fields(line); len(words) > 1 && words[0] == name+":" {
			return words[1]
		}
	}
	return ""
}
