package opencloud

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"studio-sidecar/backend/problem"
)

const secret = "a-secret-that-must-stay-here"

func sessionAt(t *testing.T, handler http.HandlerFunc) Session {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	client, err := New(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	key, _ := ParseKey(secret)
	return client.With(key)
}

func TestEveryErrorShapeGivesRobloxsOwnWords(t *testing.T) {
	for _, c := range []struct {
		status           int
		body, code, says string
	}{
		{401, `{"errors":[{"code":0,"message":"Invalid API Key"}]}`, CodeKeyRejected, "Invalid API Key"},
		{400, `{"code":"INVALID_ARGUMENT","message":"Updating Decal is not supported yet"}`, CodeNoUpdates, "Updating Decal"},
		{403, `{"error":"INSUFFICIENT_SCOPE","message":"Scope not authorized.","errorDetails":[]}`, CodeKeyRejected, "Scope not"},
		{400, `{"errors":{"assetId":["Not valid."]},"title":"One or more errors","status":400}`, CodeRefused, "assetId: Not valid"},
		{403, `{"code":7,"message":"User 1 is unauthorized to create an Image asset as User 2"}`, CodeForbidden, "as User 2"},
		{400, `"InvalidImage"`, CodeRefused, "InvalidImage"},
		{400, `AssetName is moderated.`, CodeNameFiltered, "AssetName is moderated"},
		{403, `{"message":"User is moderated"}`, CodeModerated, "User is moderated"},
		{400, `<html><body>Bad</body></html>`, CodeRefused, "Bad Request"},
		{502, `<html><body>Bad</body></html>`, CodeFailing, "HTTP 502"},
		{200, `{"errors":[{"code":1,"message":"Asset is not approved"}]}`, CodeRefused, "not approved"},
		{200, `<html>Sign in to this network</html>`, CodeFailing, "expected form"},
	} {
		err := decodeReply(c.status, []byte(c.body), &wireAsset{})
		if !problem.Has(err, c.code) || !strings.Contains(err.Error(), c.says) || strings.Contains(err.Error(), "<") {
			t.Errorf("%d %s: got %v, want %s saying %q", c.status, c.body, err, c.code, c.says)
		}
	}
}

func TestTheLongestOfDisagreeingWaitsIsUsed(t *testing.T) {
	if got := longest("5", "22, 0"); got != 22*time.Second {
		t.Errorf("got %v", got)
	}
	if got := longest("NaN", "soon", "-3"); got != 0 {
		t.Errorf("got %v", got)
	}
}

func TestOnlyALoopbackServerMayStandIn(t *testing.T) {
	for address, allowed := range map[string]bool{
		"http://127.0.0.1:1/": true, "http://localhost:1": true, "http://[::1]:1": true,
		"http://cloud.invalid": false, "http://127.0.0.1.invalid": false, "http://127.0.0.1@cloud.invalid": false, "127.0.0.1:1": false,
	} {
		if _, err := New(address); (err == nil) != allowed {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestTheKeyIsNeitherPrintedNorEchoedNorRedirected(t *testing.T) {
	var calls atomic.Int32
	session := sessionAt(t, func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(http.StatusTemporaryRedirect)
		_, _ = io.WriteString(w, "cannot use "+r.Header.Get("x-api-key"))
	})
	_, err := session.Get(t.Context(), "1")
	encoded, _ := json.Marshal(struct{ Key Key }{session.key})
	if shown := fmt.Sprintf("%v %+v %#v %s", err, session, session.key, encoded); err == nil || strings.Contains(shown, secret) {
		t.Errorf("shown: %s", shown)
	}
	if calls.Load() != 1 {
		t.Errorf("%d requests", calls.Load())
	}
}

func TestAReadIsRetriedAndAWriteIsNot(t *testing.T) {
	var calls atomic.Int32
	session := sessionAt(t, func(w http.ResponseWriter, _ *http.Request) {
		if calls.Add(1) <= 2 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		_, _ = io.WriteString(w, `{"assetId":12,"assetType":"ASSET_TYPE_DECAL","moderationResult":{"moderationState":"MODERATION_STATE_APPROVED"}}`)
	})
	if _, err := session.Rollback(t.Context(), "12", "1"); err == nil || problem.From(err).Outcome != problem.Indeterminate || calls.Load() != 1 {
		t.Fatalf("after %d requests: %v", calls.Load(), err)
	}
	asset, err := session.Get(t.Context(), "12")
	if want := (Asset{AssetID: "12", AssetType: "Decal", ModerationState: "Approved"}); err != nil || asset != want {
		t.Errorf("got %+v, %v", asset, err)
	}
}

func TestUniverseLookUpSendsNoKey(t *testing.T) {
	session := sessionAt(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/universes/v1/places/5/universe" && r.Header["X-Api-Key"] == nil {
			_, _ = io.WriteString(w, `{"universeId":9007199254740993}`)
			return
		}
		_, _ = io.WriteString(w, `{"universeId":null}`)
	})
	if id, err := session.client.Universe(t.Context(), "5"); id != "9007199254740993" {
		t.Errorf("got %q, %v", id, err)
	}
	if _, err := session.client.Universe(t.Context(), "6"); !problem.Has(err, "unknown_place") {
		t.Errorf("got %v", err)
	}
}

func TestKeysAsPasted(t *testing.T) {
	for _, text := range []string{"k+y/=", "\ufeffk+y/=\r\n", ` "k+y/=" `, "export ROBLOX_API_KEY='k+y/='\n"} {
		if key, err := ParseKey(text); key.Reveal() != "k+y/=" {
			t.Errorf("%q: %v", text, err)
		}
	}
	for _, text := range []string{" ", "${input:roblox-api-key}", "<your key>", "half\nother", "cut…"} {
		if _, err := ParseKey(text); !problem.Has(err, "bad_key") {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestAssetIdsAsPasted(t *testing.T) {
	for text, want := range map[string]string{
		"42": "42", "\t42\r\n": "42", `"rbxassetid://42"`: "42", "http://www.roblox.com/asset/?id=42": "42",
		"https://create.roblox.com/store/asset/42/Tree-7?tab=1": "42", "roblox.com/library/42/Tree": "42",
		"https://create.roblox.com/dashboard/creations/store/42/configure": "42",
		"0": "", "-4": "", "4.2e+13": "", "42/../7": "", "https://www.roblox.com/games/42": "",
	} {
		if got, _ := ParseAssetID(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestCreatorsAsPasted(t *testing.T) {
	for _, c := range []struct {
		text, kind string
		want       Creator
	}{
		{"7", User, "user:7"}, {"Group: 7", "", "group:7"}, {"https://www.roblox.com/de/users/7/profile", "", "user:7"},
		{"https://www.roblox.com/communities/7/Team#!/about", Group, "group:7"}, {"roblox.com/groups/7", "", "group:7"},
		{"7", "", ""}, {"roblox.com/groups/7", User, ""}, {"builder", User, ""}, {"team:7", "", ""},
	} {
		if got, _ := ParseCreator(c.text, c.kind); got != c.want {
			t.Errorf("%q as %q: got %q, want %q", c.text, c.kind, got, c.want)
		}
	}
}
