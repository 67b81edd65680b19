package main

import (
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/shirou/gopsutil/v4/process"

	"studio-sidecar/e2e/harness"
)

func inspect(t harness.T, pid int) *process.Process {
	found, err := process.NewProcess(int32(pid))
	harness.Check(t, err)
	return found
}

func residentMiB(t harness.T, pid int) float64 {
	memory, err := inspect(t, pid).MemoryInfo()
	harness.Check(t, err)
	return float64(memory.RSS) / (1 << 20)
}

// peakMiB is the most that a running process has had resident. Only Linux says; elsewhere it is the present figure.
func peakMiB(t harness.T, pid int) (peak float64) {
	if runtime.GOOS != "linux" {
		return residentMiB(t, pid)
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	harness.Check(t, err)
	_, kibibytes, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscan(kibibytes, &peak)
	harness.Check(t, err)
	return peak / 1024
}

func cpuSeconds(t harness.T, pid int) float64 {
	used, err := inspect(t, pid).Times()
	harness.Check(t, err)
	return used.User + used.System
}
