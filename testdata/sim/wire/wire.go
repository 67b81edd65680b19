// Package wire is how simulated Studios and stubs talk to the broker. It is our own, and nothing like Roblox's.
package wire

import (
	"encoding/json"
	"errors"
	"net"
	"sync"
	"time"
)

// The kinds of message.
const (
	Attach  = "attach"  // Studio to broker: its Studio, on connecting and after each change
	Join    = "join"    // stub to broker
	Studios = "studios" // broker to stub: every Studio, on joining and after each change
	Call    = "call"    // stub to Studio
	Reply   = "reply"   // Studio to stub
	Welcome = "welcome" // broker to Studio, once it is listed
	Echo    = "echo"    // Studio to broker and back, to learn that the broker has read what came before
)

// Studio is one attached window.
type Studio struct {
	ID      string
	Row     json.RawMessage // its row in list_roblox_studios
	Version int
	ToolSet string
}

// Content is an MCP content item.
type Content struct {
	Type     string  `json:"type"`
	Text     *string `json:"text,omitempty"`
	Data     []byte  `json:"data,omitempty"`
	MimeType string  `json:"mimeType,omitempty"`
}

// Result is an MCP tool result.
type Result struct {
	Content []Content `json:"content"`
	IsError bool      `json:"isError"`
}

// Text is a successful result.
func Text(text string) Result { return Result{Content: []Content{{Type: "text", Text: &text}}} }

// Failure is a failed result.
func Failure(text string) Result { return Result{Content: Text(text).Content, IsError: true} }

// Message is one line on a connection.
type Message struct {
	Kind      string
	Studios   []Studio        `json:",omitempty"`
	Stub      int             `json:",omitempty"` // set by the broker, to route the reply
	ID        int             `json:",omitempty"`
	StudioID  string          `json:",omitempty"`
	Tool      string          `json:",omitempty"`
	Arguments json.RawMessage `json:",omitempty"`
	// Result is nil in a reply when the Studio went away first.
	Result *Result `json:",omitempty"`
}

// Conn carries messages. Any goroutine may send; one receives.
type Conn struct {
	net.Conn
	decoder *json.Decoder
	mu      sync.Mutex
}

// NewConn wraps a connection.
func NewConn(conn net.Conn) *Conn { return &Conn{Conn: conn, decoder: json.NewDecoder(conn)} }

// Greet connects to the broker, sends a message and returns the answer. Another program on the port gives none.
func Greet(address string, greeting Message) (*Conn, Message, error) {
	socket, err := net.Dial("tcp", address)
	if err != nil {
		return nil, Message{}, err
	}
	conn := NewConn(socket)
	conn.Send(greeting)
	_ = conn.SetReadDeadline(time.Now().Add(5 * time.Second))
	answer, err := conn.Receive()
	// A socket that dials a free port can be given that very port, and then hears its own greeting.
	if err != nil || (answer.Kind != Welcome && answer.Kind != Studios) {
		conn.Hangup()
		return nil, Message{}, errors.New("no broker answered")
	}
	_ = conn.SetReadDeadline(time.Time{})
	return conn, answer, nil
}

// Send writes a message. A broken connection shows up in Receive.
func (c *Conn) Send(message Message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	_ = json.NewEncoder(c.Conn).Encode(message)
}

// Receive waits for the next message.
func (c *Conn) Receive() (Message, error) {
	var message Message
	err := c.decoder.Decode(&message)
	return message, err
}

// Hangup closes the connection.
func (c *Conn) Hangup() { _ = c.Close() }
