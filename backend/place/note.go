package place

import "time"

// Note is something that an agent wrote down about a place.
type Note struct {
	ID string `json:"id"`
	// Author is the client that wrote it.
	Author string    `json:"author"`
	Time   time.Time `json:"time"`
	Text   string    `json:"text"`
}
