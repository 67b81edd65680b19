package gui

import (
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"sync"

	"studio-sidecar/app/window"
)

// shell stands in for the native window.
type shell struct {
	signals chan signal

	mu        sync.Mutex
	picks     []string
	clipboard string
	opened    string
}

type signal struct {
	Name  string `json:"name"`
	Value any    `json:"value"`
}

// WillPick sets what the person chooses in the next picker. Without it, they cancel.
func (s *shell) WillPick(paths ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.picks = paths
}

// Clipboard returns what the page last copied.
func (s *shell) Clipboard() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.clipboard
}

// OpenedURL returns the address that the page last opened.
func (s *shell) OpenedURL() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.opened
}

func (s *shell) Emit(name string, value any) { s.signals <- signal{name, value} }

func (s *shell) Close() {}

func (s *shell) PickFiles(string) (paths []string, _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	paths, s.picks = s.picks, nil
	return paths, nil
}

func (s *shell) PickFolder(title string) (string, error) {
	paths, err := s.PickFiles(title)
	return append(paths, "")[0], err
}

func (s *shell) PickSavePath(title, _ string) (string, error) { return s.PickFolder(title) }

func (s *shell) CopyText(text string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clipboard = text
	return nil
}

func (s *shell) OpenURL(address string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.opened = address
}

func (s *shell) streamSignals(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	for {
		_ = http.NewResponseController(w).Flush()
		select {
		case next := <-s.signals:
			data, _ := json.Marshal(next)
			fmt.Fprintf(w, "data: %s\n\n", data)
		case <-r.Context().Done():
			return
		}
	}
}

// bind offers the bridge's methods as Wails does: JSON arguments in, and a value or an error's text out.
func bind(bridge *window.Bridge) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		method := reflect.ValueOf(bridge).MethodByName(r.PathValue("method"))
		targets := make([]any, method.Type().NumIn())
		args := make([]reflect.Value, len(targets))
		for i := range targets {
			target := reflect.New(method.Type().In(i))
			targets[i], args[i] = target.Interface(), target.Elem()
		}
		if err := json.NewDecoder(r.Body).Decode(&targets); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		reply := map[string]any{}
		for _, result := range method.Call(args) {
			if result.Type() != reflect.TypeFor[error]() {
				reply["value"] = result.Interface()
			} else if !result.IsNil() {
				reply["error"] = fmt.Sprint(result.Interface())
			}
		}
		_ = json.NewEncoder(w).Encode(reply)
	}
}
