//go:build production

// Package frontend holds the built page. Only the desktop build has it, so the light build needs no Node.
package frontend

import "embed"

// Dist is what "npm run build" wrote.
//
//go:embed all:dist
var Dist embed.FS
