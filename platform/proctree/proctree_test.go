package proctree_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"

	"studio-sidecar/platform/proctree"
)

const roleVariable = "PROCTREE_TEST_ROLE"

func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "shim":
		_ = as("server", os.Stdout).Run()
	case "server":
		fmt.Println("up")
		time.Sleep(5 * time.Minute)
	default:
		m.Run()
	}
}

func as(role string, output *os.File) *exec.Cmd {
	self, _ := os.Executable()
	command := exec.Command(self)
	command.Env, command.Stdout = append(os.Environ(), roleVariable+"="+role), output
	return command
}

func TestEndTakesTheChildrenAlong(t *testing.T) {
	output, input, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	shim := as("shim", input)
	end, err := proctree.Start(shim)
	if err != nil {
		t.Fatal(err)
	}
	_ = input.Close()
	if _, err := output.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	end()
	// The pipe closes only when its last holder has gone.
	closed := make(chan struct{})
	go func() {
		_, _ = io.Copy(io.Discard, output)
		_ = shim.Wait()
		close(closed)
	}()
	select {
	case <-closed:
	case <-time.After(time.Minute):
		t.Fatal("the shim's child is still running")
	}
}
