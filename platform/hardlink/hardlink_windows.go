package hardlink

import (
	"os"
	"syscall"
)

func count(file *os.File) (int, error) {
	var info syscall.ByHandleFileInformation
	err := syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info)
	return int(info.NumberOfLinks), err
}
