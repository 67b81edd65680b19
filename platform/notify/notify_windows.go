package notify

import (
	"context"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

const appID = "StudioSidecar"

// The text arrives in variables and becomes XML text nodes, so neither PowerShell nor the toast parses it.
const script = `$ErrorActionPreference = 'Stop';
$manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime];
$toast = $manager::GetTemplateContent([Windows.UI.Notifications.ToastTemplateType]::ToastText02);
$lines = $toast.GetElementsByTagName('text');
$null = $lines.Item(0).AppendChild($toast.CreateTextNode([string]$env:TOAST_TITLE));
$null = $lines.Item(1).AppendChild($toast.CreateTextNode([string]$env:TOAST_BODY));
$manager::CreateToastNotifier($env:TOAST_APP).Show([Windows.UI.Notifications.ToastNotification]::new($toast))`

func send(ctx context.Context, title, body string) error {
	if err := registerApp(); err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, "powershell.exe", "-NoProfile", "-NonInteractive", "-Command", script)
	cmd.Env = append(os.Environ(), "TOAST_APP="+appID, "TOAST_TITLE="+title, "TOAST_BODY="+body)
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	return cmd.Run()
}

// registerApp names us to Windows, which drops the toasts of an app that it does not know.
func registerApp() error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, `Software\Classes\AppUserModelId\`+appID, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer func() { _ = key.Close() }()
	return key.SetStringValue("DisplayName", appName)
}
