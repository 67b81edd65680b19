package main

import (
	"errors"
	"runtime"
)

func testRealClients() error {
	if runtime.GOOS != "linux" {
		return errors.New("this task needs Linux, where the clients can be run without a network")
	}
	return shell{}.with("STUDIO_SIDECAR_TEST_REAL_CLIENTS=1").run("go", "test", "-count=1", "-v", "-run", "TestRealClients", "./e2e/clients")
}
