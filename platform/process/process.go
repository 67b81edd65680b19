// Package process looks at the other programs on this computer.
package process

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	gops "github.com/shirou/gopsutil/v4/process"
)

// Info describes a running process. What the system withholds is left zero.
type Info struct {
	PID       int
	ParentPID int
	// Name is the executable's file name.
	Name      string
	Path      string
	Args      []string
	StartedAt time.Time
	// Memory is the resident size in bytes.
	Memory uint64
}

// Same reports whether both describe one process, and not two that were given the same pid in turn.
func (p Info) Same(other Info) bool {
	return p.PID == other.PID && p.Name == other.Name && p.StartedAt.Equal(other.StartedAt)
}

// List returns the processes whose name is wanted. Only those are examined further, which keeps it cheap.
func List(ctx context.Context, wanted func(name string) bool) ([]Info, error) {
	return new(Lister).List(ctx, wanted)
}

// Lister makes repeated lists cheaper still, by remembering the pids that were not wanted.
// It misses a process that is given such a pid between two lists, so replace it now and then.
type Lister struct {
	passedOver map[int32]int
}

// List is the function List.
func (l *Lister) List(ctx context.Context, wanted func(name string) bool) ([]Info, error) {
	pids, err := gops.PidsWithContext(ctx)
	if err != nil {
		return nil, fmt.Errorf("list processes: %w", err)
	}
	var found []Info
	passedOver := make(map[int32]int, len(pids))
	for _, pid := range pids {
		// Once is not enough: a process that has just been forked still has its parent's name.
		if times := l.passedOver[pid]; times > 1 || !wanted(nameOf(ctx, &gops.Process{Pid: pid})) {
			passedOver[pid] = times + 1
		} else if info, ok := Find(ctx, int(pid)); ok {
			found = append(found, info)
		}
	}
	l.passedOver = passedOver
	return found, nil
}

// Start times are relative to boot, whose estimate would otherwise move between two looks.
// The library's switch is not safe to set from two goroutines.
var fixBootTime = sync.OnceFunc(func() { gops.EnableBootTimeCache(true) })

// Find describes one process, and reports false when it is not running.
func Find(ctx context.Context, pid int) (Info, bool) {
	fixBootTime()
	p := &gops.Process{Pid: int32(pid)}
	info := Info{PID: pid, Name: nameOf(ctx, p)}
	if pid <= 0 || info.Name == "" || exited(ctx, p) {
		return Info{}, false
	}
	info.Path, _ = p.ExeWithContext(ctx)
	info.Args, _ = arguments(ctx, p)
	if parent, err := p.PpidWithContext(ctx); err == nil {
		info.ParentPID = int(parent)
	}
	if millis, err := p.CreateTimeWithContext(ctx); err == nil {
		info.StartedAt = time.UnixMilli(millis).UTC()
	}
	if memory, err := p.MemoryInfoWithContext(ctx); err == nil {
		info.Memory = memory.RSS
	}
	return info, true
}

// Exists reports whether the pid is in use, even by a process that Find may not look at.
func Exists(ctx context.Context, pid int) bool {
	pids, err := gops.PidsWithContext(ctx)
	return err != nil || slices.Contains(pids, int32(pid)) && !exited(ctx, &gops.Process{Pid: int32(pid)})
}

// Getenv returns a variable that the process was started with, or "" when it has none or the system does not say.
func Getenv(ctx context.Context, pid int, name string) string {
	environ, _ := (&gops.Process{Pid: int32(pid)}).EnvironWithContext(ctx)
	for _, entry := range environ {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// linuxNameLimit is where Linux cuts a process's name.
const linuxNameLimit = 15

func nameOf(ctx context.Context, p *gops.Process) string {
	name, err := p.NameWithContext(ctx)
	if err != nil || len(name) != linuxNameLimit {
		return name
	}
	// gopsutil completes a cut name from the command line, but not from the Windows path of a program under Wine.
	if args, _ := arguments(ctx, p); len(args) > 0 {
		if whole := args[0][strings.LastIndex(args[0], `\`)+1:]; strings.HasPrefix(whole, name) {
			return whole
		}
	}
	return name
}
