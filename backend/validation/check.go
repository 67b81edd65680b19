package validation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"studio-sidecar/backend/project"
	"studio-sidecar/backend/toolchain"
	"studio-sidecar/platform/proctree"
)

const (
	defaultTimeoutMs = 120_000
	defaultOutput    = 8000
	mostOutput       = 100_000
)

// Check is what came of one command.
type Check struct {
	Name     string `json:"name"`
	Status   Status `json:"status"`
	ExitCode int    `json:"exitCode,omitempty"`
	Millis   int64  `json:"millis"`
	// Output has both streams. Of a long one, the middle is left out, and a line says how much.
	Output string `json:"output,omitempty"`
}

func runCheck(ctx context.Context, p *project.Project, callerPath string, configured project.Command) Check {
	check := Check{Name: configured.Name, Status: NotRun}
	command, err := toolchain.Command(p.Dir, callerPath, append([]string{configured.Command}, configured.Args...))
	if err != nil {
		check.Output = err.Error()
		return check
	}
	for name, value := range configured.Env {
		command.Env = append(command.Env, name+"="+value)
	}
	output := &ends{half: min(cmp.Or(max(p.Config.Validation.MaxOutputChars, 0), defaultOutput), mostOutput) / 2}
	// A child that it leaves behind keeps the pipe open.
	command.Stdout, command.Stderr, command.WaitDelay = output, output, time.Second
	began := time.Now()
	end, err := proctree.Start(command)
	if err != nil {
		check.Output = err.Error()
		return check
	}
	defer end()
	ctx, cancel := context.WithTimeout(ctx, time.Duration(cmp.Or(configured.TimeoutMs, defaultTimeoutMs))*time.Millisecond)
	defer cancel()
	disarm := context.AfterFunc(ctx, end)
	_ = command.Wait()
	// Windows gives a process that its job ended the exit code 0.
	ended := !disarm()
	check.Millis, check.Output = time.Since(began).Milliseconds(), output.String()
	switch {
	case ended && errors.Is(ctx.Err(), context.DeadlineExceeded):
		check.Status = TimedOut
	case !ended && command.ProcessState.Success():
		check.Status = Passed
	default:
		check.Status, check.ExitCode = Failed, command.ProcessState.ExitCode()
	}
	return check
}

// ends keeps the start and the end of an output: the first error, and the summary.
type ends struct {
	half, total int
	head, tail  []byte
}

func (e *ends) Write(data []byte) (int, error) {
	e.total += len(data)
	room := min(e.half-len(e.head), len(data))
	e.head, e.tail = append(e.head, data[:room]...), append(e.tail, data[room:]...)
	e.tail = e.tail[max(len(e.tail)-e.half, 0):]
	return len(data), nil
}

func (e *ends) String() string {
	gap := ""
	if missing := e.total - len(e.head) - len(e.tail); missing > 0 {
		gap = fmt.Sprintf("\n[%d bytes left out]\n", missing)
	}
	return strings.ToValidUTF8(string(e.head)+gap+string(e.tail), "\uFFFD")
}
