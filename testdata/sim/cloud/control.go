package cloud

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// A request is the record of one call. The key appears only as a hash.
type request struct {
	Endpoint    string          `json:"endpoint"`
	Method      string          `json:"method"`
	URL         string          `json:"url"`
	ContentType string          `json:"contentType,omitempty"`
	KeyHash     string          `json:"keyHash,omitempty"`
	JSON        json.RawMessage `json:"json,omitempty"`
	Parts       []string        `json:"parts,omitempty"`
	FileName    string          `json:"fileName,omitempty"`
	FileType    string          `json:"fileType,omitempty"`
	Status      int             `json:"status"`
}

// A fault replaces the replies of one endpoint.
type fault struct {
	Endpoint string            `json:"endpoint"`
	Skip     int               `json:"skip"`  // requests to let through first
	Times    int               `json:"times"` // 0 means once, -1 for ever
	Act      bool              `json:"act"`   // the service does the work all the same
	Drop     bool              `json:"drop"`  // close the connection with no reply
	Hang     bool              `json:"hang"`  // never reply
	Status   int               `json:"status"`
	Body     any               `json:"body"`
	Headers  map[string]string `json:"headers"`
}

func hash(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

func (s *Server) record(endpoint string, r *http.Request, body []byte) *request {
	record := &request{Endpoint: endpoint, Method: r.Method, URL: r.URL.String(), ContentType: r.Header.Get("Content-Type")}
	if key := r.Header.Get("x-api-key"); key != "" {
		record.KeyHash = hash([]byte(key))
	}
	if endpoint != "introspect" && strings.HasPrefix(record.ContentType, "application/json") && json.Valid(body) {
		record.JSON = body
	}
	s.requests = append(s.requests, record)
	return record
}

func (s *Server) takeFault(endpoint string) *fault {
	index := slices.IndexFunc(s.faults, func(f *fault) bool { return f.Endpoint == endpoint })
	if index < 0 {
		return nil
	}
	next := s.faults[index]
	if next.Skip > 0 {
		next.Skip--
		return nil
	}
	if next.Times == 0 || next.Times == 1 {
		s.faults = slices.Delete(s.faults, index, index+1)
	}
	next.Times--
	return next
}

func (s *Server) control(handle func(*http.Request) reply) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		send(w, handle(r))
	}
}

func (s *Server) stats(*http.Request) reply {
	calls, limited := map[string]int{}, 0
	for _, record := range s.requests {
		calls[record.Endpoint]++
		if record.Status == http.StatusTooManyRequests {
			limited++
		}
	}
	assets := []object{}
	for _, a := range s.created {
		assets = append(assets, object{
			"assetId": a.id, "assetType": a.kind, "displayName": a.name, "description": a.description,
			"creator": a.creator, "archived": a.archived, "versions": len(a.versions),
			"sha256": hash(a.latest().content), "polled": a.polled,
		})
	}
	return ok(object{"calls": calls, "rateLimited": limited, "assets": assets})
}

func (s *Server) listRequests(*http.Request) reply { return ok(s.requests) }

func (s *Server) content(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	found := s.assets[r.PathValue("id")]
	if found == nil {
		http.NotFound(w, r)
		return
	}
	_, _ = w.Write(found.latest().content)
}

func (s *Server) setSwitches(r *http.Request) reply {
	var values map[string]any
	decoder := json.NewDecoder(r.Body)
	decoder.UseNumber()
	if err := decoder.Decode(&values); err != nil {
		return invalid("%v", err)
	}
	if err := s.switches.apply(values); err != nil {
		return invalid("%v", err)
	}
	return ok(object{})
}

func (s *Server) setFaults(r *http.Request) reply {
	var faults []*fault
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&faults); err != nil {
		return invalid("%v", err)
	}
	for _, f := range faults {
		if f.Status == 0 {
			f.Status = http.StatusInternalServerError
		}
	}
	s.faults = faults
	return ok(object{})
}

func (s *Server) reject(r *http.Request) reply {
	found := s.assets[r.PathValue("id")]
	if found == nil {
		return notFound(r.PathValue("id"))
	}
	found.latest().rejected = true
	found.latest().reviewed = time.Now()
	return ok(object{})
}
