package launch

import (
	"errors"
	"os/exec"
	"strings"
	"syscall"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Hidden keeps a child from opening a console window.
func Hidden(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_NO_WINDOW
}

// InKillingJob reports whether we run in a job that ends our children when it closes and lets none leave.
func InKillingJob() bool {
	var info windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	err := windows.QueryInformationJobObject(0, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)), nil)
	if err != nil {
		return false // We are in no job.
	}
	return killsChildren(info.BasicLimitInformation.LimitFlags)
}

func killsChildren(limits uint32) bool {
	const mayLeave = windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK | windows.JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK
	return limits&windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE != 0 && limits&mayLeave == 0
}

// startDetached tries the ways of starting a program from the most independent to the least.
// A child of the shell takes the shell's job and package identity instead of ours.
func startDetached(c Command) (int, error) {
	path, err := exec.LookPath(c.Path)
	if err != nil {
		return 0, err
	}
	c.Path = path
	if shell, err := openShell(); err == nil {
		pid, err := createProcess(c, shell, 0)
		_ = windows.CloseHandle(shell)
		if err == nil {
			return pid, nil
		}
	}
	if pid, err := createProcess(c, 0, windows.CREATE_BREAKAWAY_FROM_JOB); err == nil {
		return pid, nil
	}
	return createProcess(c, 0, 0)
}

func openShell() (windows.Handle, error) {
	window := windows.GetShellWindow()
	if window == 0 {
		return 0, errors.New("no desktop shell is running")
	}
	var pid uint32
	if _, err := windows.GetWindowThreadProcessId(window, &pid); err != nil {
		return 0, err
	}
	return windows.OpenProcess(windows.PROCESS_CREATE_PROCESS, false, pid)
}

// createProcess calls Windows directly, because os/exec cannot ask for a window without focus.
func createProcess(c Command, parent windows.Handle, flags uint32) (int, error) {
	path, pathErr := windows.UTF16PtrFromString(c.Path)
	line, lineErr := windows.UTF16PtrFromString(windows.ComposeCommandLine(append([]string{c.Path}, c.Args...)))
	dir, dirErr := windows.UTF16PtrFromString(c.Dir)
	if err := errors.Join(pathErr, lineErr, dirErr); err != nil {
		return 0, err
	}
	environment := utf16.Encode([]rune(strings.Join(c.Env, "\x00") + "\x00\x00"))

	var startup windows.StartupInfoEx
	startup.Cb = uint32(unsafe.Sizeof(startup.StartupInfo))
	if !c.Foreground {
		startup.Flags = windows.STARTF_USESHOWWINDOW
		startup.ShowWindow = windows.SW_SHOWNOACTIVATE
	}
	flags |= windows.CREATE_UNICODE_ENVIRONMENT | windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP
	if parent != 0 {
		attributes, err := windows.NewProcThreadAttributeList(1)
		if err != nil {
			return 0, err
		}
		defer attributes.Delete()
		err = attributes.Update(windows.PROC_THREAD_ATTRIBUTE_PARENT_PROCESS, unsafe.Pointer(&parent), unsafe.Sizeof(parent))
		if err != nil {
			return 0, err
		}
		startup.Cb = uint32(unsafe.Sizeof(startup))
		startup.ProcThreadAttributeList = attributes.List()
		flags |= windows.EXTENDED_STARTUPINFO_PRESENT
	}

	var created windows.ProcessInformation
	err := windows.CreateProcess(path, line, nil, nil, false, flags, &environment[0], dir, &startup.StartupInfo, &created)
	if err != nil {
		return 0, err
	}
	_ = windows.CloseHandle(created.Thread)
	_ = windows.CloseHandle(created.Process)
	return int(created.ProcessId), nil
}
