//go:build desktop

package window

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"log/slog"
	goruntime "runtime"
	"slices"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	"github.com/wailsapp/wails/v2/pkg/options/windows"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"studio-sidecar/app/icon"
	"studio-sidecar/backend/statedir"
	"studio-sidecar/backend/version"
)

const title = "Studio Sidecar"

// Run shows the page in a window until that is closed. It needs the main goroutine.
// If this state folder's window is already open, that one comes forward and this process exits.
func Run(ctx context.Context, page fs.FS, settings Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	shell := newWailsShell()
	size := loadGeometry(settings.Dir)
	context.AfterFunc(ctx, shell.Close)
	defer shell.closed.Store(true)

	app := &options.App{
		Title: title, Width: size.Width, Height: size.Height, MinWidth: minWidth, MinHeight: minHeight,
		StartHidden: true,
		AssetServer: &assetserver.Options{Assets: page},
		Bind:        []any{Connect(ctx, shell, settings)},
		DragAndDrop: &options.DragAndDrop{EnableFileDrop: true},
		OnStartup:   shell.started,
		OnDomReady:  func(context.Context) { shell.Show() },
		OnBeforeClose: func(ctx context.Context) (prevent bool) {
			rememberSize(ctx, settings.Dir, size)
			return false
		},
		SingleInstanceLock: &options.SingleInstanceLock{
			UniqueId:               fmt.Sprintf("studio-sidecar-%.8x", sha256.Sum256([]byte(settings.Dir))),
			OnSecondInstanceLaunch: func(second options.SecondInstanceData) { comeForward(shell, second.Args) },
		},
		Linux: &linux.Options{
			Icon: icon.PNG(icon.App(128)), ProgramName: "studio-sidecar", WebviewGpuPolicy: linux.WebviewGpuPolicyNever,
		},
		Windows: &windows.Options{WebviewUserDataPath: settings.Dir.Path("webview")},
		Mac:     &mac.Options{About: &mac.AboutInfo{Title: title, Message: "Version " + version.Current}},
	}
	if size.Maximised {
		app.WindowStartState = options.Maximised
	}
	if goruntime.GOOS == "darwin" {
		// Without an Edit menu, macOS has no copy and paste.
		app.Menu = menu.NewMenuFromItems(menu.AppMenu(), menu.EditMenu(), menu.WindowMenu())
	}
	return wails.Run(app)
}

func comeForward(shell *wailsShell, args []string) {
	if flag := slices.Index(args, "--screen"); flag >= 0 && flag+1 < len(args) && args[flag+1] != "" {
		shell.Emit("navigate", args[flag+1])
	}
	shell.Show()
}

func rememberSize(ctx context.Context, dir statedir.Dir, size geometry) {
	size.Maximised = runtime.WindowIsMaximised(ctx)
	if runtime.WindowIsNormal(ctx) {
		size.Width, size.Height = runtime.WindowGetSize(ctx)
	}
	if err := size.save(dir); err != nil {
		slog.Warn("the window's size was not saved", "error", err)
	}
}
