package settings

import (
	"encoding/json"
	"testing"
)

func TestASettingThatWasNeverStoredHasItsDefault(t *testing.T) {
	var got stored
	err := json.Unmarshal([]byte(`{"profile":"observe","checklist":false}`), &got)
	if err != nil || got.Profile != Observe || got.Checklist || got.HistoryMiB != 1024 || !got.Notifications {
		t.Errorf("got %+v (%v)", got, err)
	}
}
