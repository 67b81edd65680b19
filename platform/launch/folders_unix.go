//go:build unix

package launch

import (
	"os/user"
	"runtime"
)

// RealFolders returns the variables that locate Studio's files, as the system knows them and
// not as a sandboxed client redirected them. On Linux there are none, since Wine has its own.
func RealFolders() map[string]string {
	if runtime.GOOS != "darwin" {
		return nil
	}
	account, err := user.Current()
	if err != nil {
		return nil
	}
	return map[string]string{"HOME": account.HomeDir}
}
