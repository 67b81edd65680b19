package studio

import (
	"time"

	"studiosim/wire"
)

// attach returns after the first attempt to reach the broker, and keeps trying in the background.
func (w *window) attach() {
	conn := w.dial()
	go func() {
		for ; ; conn = w.dial() {
			if conn != nil {
				w.serve(conn)
			}
			time.Sleep(max(w.studio.switches.Duration("redial"), time.Millisecond))
		}
	}()
}

func (w *window) dial() *wire.Conn {
	s := w.studio
	if s.switches.Is("mcp-setting", "off") {
		return nil
	}
	if s.switches.Is("auth", "401") {
		s.log.unauthorized()
		return nil
	}
	conn, _, err := wire.Greet(s.brokerAddress, wire.Message{Kind: wire.Attach, Studios: []wire.Studio{w.describe()}})
	if err != nil {
		return nil
	}
	w.update(func() { w.conn, w.attachedAt = conn, time.Now() })
	return conn
}

func (w *window) serve(conn *wire.Conn) {
	time.AfterFunc(w.studio.switches.Duration("name-delay"), w.refresh)
	for {
		message, err := conn.Receive()
		if err != nil {
			w.detach()
			return
		}
		if message.Kind == wire.Echo {
			w.echoed()
		} else {
			w.receive(conn, message)
		}
	}
}

func (w *window) detach() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.conn != nil {
		w.conn.Hangup()
		w.conn = nil
	}
	for _, echo := range w.echoes {
		close(echo)
	}
	w.echoes = nil
}

// flush waits until the broker knows of every change so far, so that a test need not poll for it.
func (w *window) flush() {
	echo := make(chan struct{})
	w.mu.Lock()
	if w.conn == nil {
		w.mu.Unlock()
		return
	}
	w.echoes = append(w.echoes, echo)
	w.conn.Send(wire.Message{Kind: wire.Echo})
	w.mu.Unlock()
	<-echo
}

func (w *window) echoed() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.echoes) > 0 {
		close(w.echoes[0])
		w.echoes = w.echoes[1:]
	}
}
