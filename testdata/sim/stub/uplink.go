package stub

import (
	"net"
	"slices"
	"sync"
	"time"

	"studiosim/switches"
	"studiosim/wire"
)

// settleTime is how long a stub with no warm-up waits for running Studios to find it, before it says there are none.
const settleTime = 300 * time.Millisecond

// uplink is a stub's connection to the broker, which it becomes itself whenever the port is free.
type uplink struct {
	address        string
	switches       *switches.Set
	onToolsChanged func()
	// warm is closed when the warm-up is over.
	warm chan struct{}

	mu      sync.Mutex
	conn    *wire.Conn
	studios []wire.Studio
	lastID  int
	waiting map[int]chan *wire.Result
}

func (u *uplink) run() {
	for {
		if listener, err := net.Listen("tcp", u.address); err == nil {
			go runBroker(listener, u.switches)
		}
		if conn, list, err := wire.Greet(u.address, wire.Message{Kind: wire.Join}); err == nil {
			u.follow(conn, list)
		}
		time.Sleep(max(u.switches.Duration("takeover"), 10*time.Millisecond))
	}
}

func (u *uplink) warmUp() {
	if length := u.switches.Duration("warm-up"); length > 0 {
		time.Sleep(length)
		close(u.warm)
		if studios, _ := u.list(); len(studios) > 0 {
			u.onToolsChanged()
		}
		return
	}
	u.waitForStudio(settleTime)
	// Studios that were already running redial within moments of each other.
	time.Sleep(settleTime / 10)
	close(u.warm)
}

func (u *uplink) waitForStudio(limit time.Duration) {
	for deadline := time.Now().Add(limit); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		u.mu.Lock()
		found := len(u.studios) > 0
		u.mu.Unlock()
		if found {
			return
		}
	}
}

func (u *uplink) isWarm() bool {
	if u.switches.Duration("warm-up") == 0 {
		<-u.warm
	}
	select {
	case <-u.warm:
		return true
	default:
		return false
	}
}

// follow reads from the broker until it goes away.
func (u *uplink) follow(conn *wire.Conn, message wire.Message) {
	defer conn.Hangup()
	for err := error(nil); err == nil; message, err = conn.Receive() {
		if message.Kind == wire.Studios {
			u.update(conn, message.Studios)
		} else {
			u.deliver(message)
		}
	}
	u.update(nil, nil)
}

func (u *uplink) update(conn *wire.Conn, studios []wire.Studio) {
	u.mu.Lock()
	sameTools := slices.EqualFunc(u.studios, studios, func(a, b wire.Studio) bool { return a.ToolSet == b.ToolSet })
	u.conn, u.studios = conn, studios
	if conn == nil {
		for _, reply := range u.waiting {
			close(reply)
		}
		clear(u.waiting)
	}
	u.mu.Unlock()
	if !sameTools {
		go u.onToolsChanged()
	}
}

func (u *uplink) deliver(reply wire.Message) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if waiting := u.waiting[reply.ID]; waiting != nil {
		waiting <- reply.Result
		delete(u.waiting, reply.ID)
	}
}

// list returns the Studios that this stub can see, and whether it is warm and has a broker.
func (u *uplink) list() ([]wire.Studio, bool) {
	if !u.isWarm() {
		return nil, false
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.studios, u.conn != nil
}

// catchUp waits until this stub has heard of every change that the broker knows of. The broker answers a call to no
// Studio at once.
func (u *uplink) catchUp() { <-u.send(wire.Message{Kind: wire.Call}) }

// send passes a call on. The channel gives nil if the Studio or the broker goes away, whether or not the call ran.
func (u *uplink) send(call wire.Message) <-chan *wire.Result {
	reply := make(chan *wire.Result, 1)
	u.mu.Lock()
	conn := u.conn
	if conn == nil {
		u.mu.Unlock()
		close(reply)
		return reply
	}
	u.lastID++
	call.ID = u.lastID
	u.waiting[call.ID] = reply
	u.mu.Unlock()
	conn.Send(call)
	return reply
}
