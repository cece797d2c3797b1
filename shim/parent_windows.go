package shim

import "golang.org/x/sys/windows"

// awaitExit returns once the parent process has ended, and never if it cannot
// be watched. A killed Terraform tells its providers nothing.
func awaitExit(parent int) {
	if handle, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(parent)); err == nil {
		if _, err := windows.WaitForSingleObject(handle, windows.INFINITE); err == nil {
			return
		}
	}
	select {}
}
