package cloud

import (
	"bytes"
	"encoding/json"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"net/textproto"
	"strings"
	"testing"
)

const newModel = `{"assetType":"Model","displayName":"Crate","creationContext":{"creator":{"userId":"7"}}}`

func call(s *Server, r *http.Request, key string) (*httptest.ResponseRecorder, object) {
	r.Header.Set("x-api-key", key)
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	var body object
	_ = json.Unmarshal(w.Body.Bytes(), &body)
	return w, body
}

func form(method, url, request, content string) *http.Request {
	var body bytes.Buffer
	parts := multipart.NewWriter(&body)
	_ = parts.WriteField("request", request)
	file, _ := parts.CreatePart(textproto.MIMEHeader{
		"Content-Disposition": {`form-data; name="fileContent"; filename="crate.fbx"`},
		"Content-Type":        {"model/fbx"},
	})
	_, _ = file.Write([]byte(content))
	_ = parts.Close()
	r := httptest.NewRequest(method, url, &body)
	r.Header.Set("Content-Type", parts.FormDataContentType())
	return r
}

func instant() *Server {
	switches := defaultSwitches()
	switches.Processing = 0
	return newServer(switches)
}

func finish(t *testing.T, s *Server, r *http.Request) object {
	t.Helper()
	w, pending := call(s, r, "key")
	if _, hasDone := pending["done"]; w.Code != http.StatusOK || hasDone {
		t.Fatalf("want a pending operation without done, got %d %s", w.Code, w.Body)
	}
	_, done := call(s, httptest.NewRequest(http.MethodGet, "/assets/v1/"+pending["path"].(string), nil), "key")
	return done["response"].(object)
}

func TestReplayMakesASecondAssetButIdenticalUpdateKeepsTheRevision(t *testing.T) {
	s := instant()
	id := finish(t, s, form(http.MethodPost, "/assets/v1/assets", newModel, "one"))["assetId"].(string)
	if again := finish(t, s, form(http.MethodPost, "/assets/v1/assets", newModel, "one")); again["assetId"] == id {
		t.Error("a replay returned the same asset")
	}
	for _, step := range [][2]string{{"one", "1"}, {"two", "2"}, {"one", "3"}} {
		got := finish(t, s, form(http.MethodPatch, "/assets/v1/assets/"+id, `{"assetId":"`+id+`"}`, step[0]))
		if got["revisionId"] != step[1] {
			t.Errorf("content %q: revision %v, want %s", step[0], got["revisionId"], step[1])
		}
	}
}

func TestCreateIsLimitedTo120AWindow(t *testing.T) {
	s := instant()
	for range 120 {
		finish(t, s, form(http.MethodPost, "/assets/v1/assets", newModel, "one"))
	}
	w, _ := call(s, form(http.MethodPost, "/assets/v1/assets", newModel, "one"), "another key")
	if w.Code != http.StatusTooManyRequests || !strings.HasSuffix(w.Header().Get("x-ratelimit-reset"), ", 0") {
		t.Errorf("got %d %v", w.Code, w.Header())
	}
}

func TestKeys(t *testing.T) {
	for key, want := range map[string]int{"anything": 200, "": 401, "an-INVALID-key": 401, "expired-key": 401} {
		if w, _ := call(instant(), form(http.MethodPost, "/assets/v1/assets", newModel, "one"), key); w.Code != want {
			t.Errorf("key %q: status %d, want %d", key, w.Code, want)
		}
	}
}

func TestAFaultCanHideWorkThatWasDone(t *testing.T) {
	s := instant()
	call(s, httptest.NewRequest(http.MethodPost, "/control/faults", strings.NewReader(`[{"endpoint":"create","act":true}]`)), "")
	w, _ := call(s, form(http.MethodPost, "/assets/v1/assets", newModel, "one"), "key")
	if w.Code != http.StatusInternalServerError || len(s.created) != 1 {
		t.Errorf("status %d with %d assets", w.Code, len(s.created))
	}
	finish(t, s, form(http.MethodPost, "/assets/v1/assets", newModel, "one"))
}
