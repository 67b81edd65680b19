// Package desktop tells what the person's graphical session offers.
package desktop

// CanShowTray reports whether a tray icon would be seen by anyone.
func CanShowTray() bool {
	return canShowTray()
}
