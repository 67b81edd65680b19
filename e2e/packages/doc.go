// Package packages tests installing and uninstalling. The tests of the real packages run with "go run ./build check-packages".
package packages
