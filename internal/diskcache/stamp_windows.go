package diskcache

import (
	"errors"
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// basicInfo is Windows' FILE_BASIC_INFO.
type basicInfo struct {
	created, accessed, modified, changed windows.Filetime
	attributes, _                        uint32
}

func stampOf(path string) (stamp, error) {
	file, err := os.Open(path)
	if err != nil {
		return stamp{}, err
	}
	var info windows.ByHandleFileInformation
	var times basicInfo
	err = errors.Join(
		windows.GetFileInformationByHandle(windows.Handle(file.Fd()), &info),
		windows.GetFileInformationByHandleEx(windows.Handle(file.Fd()), windows.FileBasicInfo, (*byte)(unsafe.Pointer(&times)), uint32(unsafe.Sizeof(times))),
		file.Close(),
	)
	if times.changed == (windows.Filetime{}) {
		return stamp{}, errors.Join(err, errors.New("the file system keeps no change time"))
	}
	return stamp{
		device:   uint64(info.VolumeSerialNumber),
		inode:    uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow),
		size:     int64(info.FileSizeHigh)<<32 | int64(info.FileSizeLow),
		modified: times.modified.Nanoseconds(),
		changed:  times.changed.Nanoseconds(),
	}, err
}
