package launch

import "strings"

// bundleArgs returns the arguments for macOS's open(1) when the command is an app bundle or its executable.
func bundleArgs(c Command) (args []string, ok bool) {
	bundle := strings.TrimSuffix(c.Path, "/")
	if end := strings.LastIndex(bundle, ".app/Contents/MacOS/"); end >= 0 {
		bundle = bundle[:end] + ".app"
	}
	if !strings.HasSuffix(bundle, ".app") {
		return nil, false
	}
	// Without -n, open would hand the request to a running copy and drop the arguments.
	args = []string{"-n"}
	if !c.Foreground {
		args = append(args, "-g")
	}
	args = append(args, "-a", bundle, "--args")
	return append(args, c.Args...), true
}
