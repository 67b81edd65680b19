//go:build unix

package hardlink

import (
	"os"
	"syscall"
)

func count(file *os.File) (int, error) {
	var stat syscall.Stat_t
	err := syscall.Fstat(int(file.Fd()), &stat)
	return int(stat.Nlink), err
}
