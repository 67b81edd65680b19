// Package hardlink counts the names of an open file.
package hardlink

import "os"

// Count returns how many names the file has on its volume.
func Count(file *os.File) (int, error) { return count(file) }
