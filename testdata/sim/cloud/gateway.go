package cloud

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"strings"
	"time"
)

type scope int

const (
	noKey scope = iota
	readScope
	writeScope
)

type endpoint struct {
	name   string
	scope  scope
	limit  int
	handle func(*http.Request, *request) reply
}

type object = map[string]any

// A reply's body is sent as it is when it is a string, and as JSON otherwise.
type reply struct {
	status int
	body   any
}

func ok(body any) reply { return reply{http.StatusOK, body} }

func serviceError(status int, code, format string, args ...any) reply {
	return reply{status, object{"code": code, "message": fmt.Sprintf(format, args...)}}
}

func invalid(format string, args ...any) reply {
	return serviceError(http.StatusBadRequest, "INVALID_ARGUMENT", format, args...)
}

func gatewayError(status int, message string) reply {
	return reply{status, object{"errors": []object{{"code": 0, "message": message}}}}
}

func validationError(field, message string) reply {
	return reply{http.StatusBadRequest, object{
		"errors": object{field: []string{message}},
		"title":  "One or more validation errors occurred.",
		"status": http.StatusBadRequest,
	}}
}

// gateway puts the key check, the rate limit and injected faults in front of an endpoint.
func (s *Server) gateway(e endpoint) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		// A request that was cut short never reaches the service.
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))

		s.mu.Lock()
		record := s.record(e.name, r, body)
		fault := s.takeFault(e.name)
		answer := s.admit(e, w.Header(), r, record, fault)
		record.Status = answer.status
		latency := s.switches.Latency
		s.mu.Unlock()

		time.Sleep(latency)
		if fault != nil && fault.Hang {
			<-r.Context().Done()
		}
		if fault != nil && (fault.Drop || fault.Hang) {
			panic(http.ErrAbortHandler)
		}
		send(w, answer)
	}
}

func (s *Server) admit(e endpoint, header http.Header, r *http.Request, record *request, fault *fault) reply {
	if fault != nil {
		if fault.Act {
			e.handle(r, record)
		}
		for name, value := range fault.Headers {
			header.Set(name, value)
		}
		return reply{fault.Status, fault.Body}
	}
	if refusal, refused := s.checkKey(e.scope, r.Header.Get("x-api-key")); refused {
		return refusal
	}
	if !s.count(e, header) {
		return serviceError(http.StatusTooManyRequests, "RESOURCE_EXHAUSTED", "Too many requests.")
	}
	answer := e.handle(r, record)
	if answer.status == http.StatusNotFound {
		clear(header)
	}
	return answer
}

func (s *Server) checkKey(needs scope, key string) (reply, bool) {
	switch {
	case needs == noKey:
		return reply{}, false
	case badKey(key) || expiredKey(key):
		return gatewayError(s.switches.BadKeyStatus, "Invalid API Key"), true
	case needs == writeScope && s.switches.ReadOnlyKey:
		return serviceError(http.StatusForbidden, "INSUFFICIENT_SCOPE", "Scope not authorized."), true
	case needs == writeScope && s.switches.UserModerated:
		return gatewayError(http.StatusForbidden, "User is moderated"), true
	}
	return reply{}, false
}

func badKey(key string) bool {
	return strings.TrimSpace(key) == "" || strings.Contains(strings.ToLower(key), "invalid")
}

func expiredKey(key string) bool {
	return strings.Contains(strings.ToLower(key), "expired")
}

// A window counts one endpoint's requests. Every key has the same owner, so all keys share it.
type window struct {
	ends time.Time
	used int
}

func (s *Server) count(e endpoint, header http.Header) bool {
	limit := e.limit
	if e.name == "poll" {
		limit = s.switches.PollLimit
	}
	current := s.windows[e.name]
	if current == nil || !time.Now().Before(current.ends) {
		current = &window{ends: time.Now().Add(s.switches.RateWindow)}
		s.windows[e.name] = current
	}
	allowed := current.used < limit
	if allowed {
		current.used++
	}
	if s.switches.HideRateHeaders {
		return allowed
	}
	reset := int(math.Ceil(time.Until(current.ends).Seconds()))
	span := int(math.Ceil(s.switches.RateWindow.Seconds()))
	header.Set("x-ratelimit-limit", fmt.Sprintf("%d, %d;w=%d, %d;w=%d", limit, limit, span, limit, span))
	header.Set("x-ratelimit-remaining", fmt.Sprint(limit-current.used))
	header.Set("x-ratelimit-reset", fmt.Sprint(reset))
	if !allowed {
		// As seen live: the reset is a list, and retry-after understates the wait.
		header.Set("x-ratelimit-reset", fmt.Sprintf("%d, 0", reset))
		header.Set("retry-after", fmt.Sprint(min(5, (reset+3)/4)))
	}
	return allowed
}

func send(w http.ResponseWriter, answer reply) {
	text, isText := answer.body.(string)
	if !isText {
		encoded, _ := json.Marshal(answer.body)
		text = string(encoded)
		w.Header().Set("Content-Type", "application/json; charset=utf-8")
	}
	w.WriteHeader(answer.status)
	_, _ = io.WriteString(w, text)
}
