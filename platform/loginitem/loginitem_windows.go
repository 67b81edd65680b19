package loginitem

import (
	"errors"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

const (
	runKey = `Software\Microsoft\Windows\CurrentVersion\Run`
	// approvedKey is where Task Manager switches an item off, by making the first byte odd.
	approvedKey = `Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run`
	valueName   = "Studio Sidecar"
)

// Disable removes the login item, if there is one.
func Disable() error { return errors.Join(deleteValue(runKey), deleteValue(approvedKey)) }

func (c Command) entry() string { return windows.ComposeCommandLine(c) }

func read() (entry string, err error) {
	if switchedOff() {
		return "", nil
	}
	err = withKey(runKey, func(key registry.Key) error {
		entry, _, err = key.GetStringValue(valueName)
		return err
	})
	return entry, err
}

func switchedOff() (off bool) {
	_ = withKey(approvedKey, func(key registry.Key) error {
		state, _, err := key.GetBinaryValue(valueName)
		off = len(state) > 0 && state[0]%2 == 1
		return err
	})
	return off
}

func write(entry string) error {
	err := withKey(runKey, func(key registry.Key) error { return key.SetStringValue(valueName, entry) })
	return errors.Join(err, deleteValue(approvedKey))
}

func deleteValue(path string) error {
	err := withKey(path, func(key registry.Key) error { return key.DeleteValue(valueName) })
	if errors.Is(err, registry.ErrNotExist) {
		return nil
	}
	return err
}

func withKey(path string, use func(registry.Key) error) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, path, registry.QUERY_VALUE|registry.SET_VALUE)
	if err != nil {
		return err
	}
	return errors.Join(use(key), key.Close())
}
