// Package atomicfile replaces files so that a reader, or a crash, finds the old content or the new.
package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"
)

// Write replaces the file at path. An existing file keeps its mode, and a symlink keeps pointing where it did.
func Write(path string, data []byte, mode fs.FileMode) (err error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	staged, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_ = os.Remove(staged.Name())
		}
	}()
	_, err = staged.Write(data)
	if err = errors.Join(err, staged.Chmod(mode), staged.Sync(), staged.Close()); err != nil {
		return err
	}
	return rename(staged.Name(), path)
}

// rename is patient on Windows, which refuses to replace a file while another program reads it.
func rename(from, to string) error {
	const tries, pause = 40, 50 * time.Millisecond
	for try := 1; ; try++ {
		err := os.Rename(from, to)
		if runtime.GOOS != "windows" || !errors.Is(err, fs.ErrPermission) || try == tries {
			return err
		}
		time.Sleep(pause)
	}
}
