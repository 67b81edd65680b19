package harness

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"
)

// Cloud is the simulated Open Cloud of a world.
type Cloud struct {
	*Process
	t       T
	address string
}

// StartCloud runs the simulated Open Cloud where the world's hub looks for it.
func (w *World) StartCloud(flags ...string) *Cloud {
	w.T.Helper()
	address := w.Getenv("STUDIO_SIDECAR_CLOUD_URL")
	link, _ := url.Parse(address)
	server := w.Start(w.Command(w.Binaries.Simulator, append([]string{"cloud", "--port", link.Port()}, flags...)...))
	Eventually(w.T, "the simulated cloud starts", func() bool {
		if !server.Running() {
			w.T.Fatalf("the simulated cloud exited: %s", server.Stderr.String())
		}
		return strings.Contains(server.Stdout.String(), "\n")
	})
	return &Cloud{server, w.T, address}
}

// Request sends JSON to the simulator, with a key of the test's own, and returns the reply's body.
func (c *Cloud) Request(method, path string, body any) []byte {
	c.t.Helper()
	encoded, _ := json.Marshal(body)
	request, _ := http.NewRequestWithContext(c.t.Context(), method, c.address+path, bytes.NewReader(encoded))
	request.Header.Set("x-api-key", "someone else")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		c.t.Fatalf("%s: %v", path, err)
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		c.t.Fatalf("%s: %s %s (%v)", path, response.Status, reply, err)
	}
	return reply
}

// Set changes switches, by their flag names.
func (c *Cloud) Set(switches Args) {
	c.t.Helper()
	c.Request(http.MethodPost, "/control/switches", switches)
}

// Faults replaces the injected faults.
func (c *Cloud) Faults(faults ...Args) {
	c.t.Helper()
	c.Request(http.MethodPost, "/control/faults", faults)
}

// CloudStats is what the simulator has been asked, and what it holds.
type CloudStats struct {
	Calls       map[string]int
	RateLimited int
	Assets      []struct {
		AssetID, AssetType, DisplayName, Description, SHA256 string
		Creator                                              map[string]string
		Versions                                             int
		// Polled says that the asset's id has been told to a caller.
		Archived, Polled bool
	}
}

// Stats reads them.
func (c *Cloud) Stats() (stats CloudStats) {
	c.t.Helper()
	if err := json.Unmarshal(c.Request(http.MethodGet, "/control/stats", nil), &stats); err != nil {
		c.t.Fatalf("%v", err)
	}
	return stats
}
