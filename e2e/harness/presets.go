package harness

import "testing"

// EachPreset runs a test under each of the Presets, in parallel.
func EachPreset(t *testing.T, test func(t *testing.T, preset string)) {
	t.Parallel()
	for _, preset := range Presets {
		t.Run(preset, func(t *testing.T) {
			t.Parallel()
			test(t, preset)
		})
	}
}
