package stub

import (
	"net"
	"slices"
	"sync"
	"time"

	"studiosim/switches"
	"studiosim/wire"
)

// broker routes calls between every stub, its own included, and every Studio.
type broker struct {
	switches *switches.Set

	mu       sync.Mutex
	studios  []*attachedStudio
	stubs    map[int]*wire.Conn
	lastStub int
}

type attachedStudio struct {
	wire.Studio
	conn *wire.Conn // nil for a ghost
	// unanswered holds the stub and id of each call in flight.
	unanswered map[[2]int]bool
}

func runBroker(listener net.Listener, set *switches.Set) {
	b := &broker{switches: set, stubs: map[int]*wire.Conn{}}
	for {
		socket, err := listener.Accept()
		if err != nil {
			return
		}
		go b.serve(wire.NewConn(socket))
	}
}

func (b *broker) serve(conn *wire.Conn) {
	defer conn.Hangup()
	greeting, err := conn.Receive()
	switch {
	case err != nil:
	case greeting.Kind == wire.Join:
		b.serveStub(conn)
	case greeting.Kind == wire.Attach && len(greeting.Studios) == 1 && b.switches.Is("broker", "healthy"):
		b.serveStudio(&attachedStudio{Studio: greeting.Studios[0], conn: conn, unanswered: map[[2]int]bool{}})
	}
}

func (b *broker) serveStub(conn *wire.Conn) {
	b.mu.Lock()
	b.lastStub++
	stub := b.lastStub
	b.stubs[stub] = conn
	conn.Send(b.list())
	b.mu.Unlock()
	for {
		call, err := conn.Receive()
		if err != nil {
			break
		}
		call.Stub = stub
		if studio := b.expectReply(call); studio != nil {
			studio.Send(call)
		} else {
			conn.Send(wire.Message{Kind: wire.Reply, ID: call.ID})
		}
	}
	b.mu.Lock()
	delete(b.stubs, stub)
	b.mu.Unlock()
}

// expectReply notes a call as in flight and returns its Studio's connection, if there is one.
func (b *broker) expectReply(call wire.Message) *wire.Conn {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, studio := range b.studios {
		if studio.ID == call.StudioID && studio.conn != nil {
			studio.unanswered[[2]int{call.Stub, call.ID}] = true
			return studio.conn
		}
	}
	return nil
}

func (b *broker) serveStudio(studio *attachedStudio) {
	conn := studio.conn
	b.change(func() {
		b.studios = slices.DeleteFunc(b.studios, func(ghost *attachedStudio) bool { return ghost.ID == studio.ID })
		b.studios = append(b.studios, studio)
		conn.Send(wire.Message{Kind: wire.Welcome})
	})
	for {
		message, err := conn.Receive()
		if err != nil {
			break
		}
		switch message.Kind {
		case wire.Attach:
			b.change(func() { studio.Studio = message.Studios[0] })
		case wire.Echo:
			conn.Send(message)
		default:
			b.reply(studio, message)
		}
	}
	b.detach(studio)
}

func (b *broker) reply(studio *attachedStudio, reply wire.Message) {
	b.mu.Lock()
	delete(studio.unanswered, [2]int{reply.Stub, reply.ID})
	stub := b.stubs[reply.Stub]
	b.mu.Unlock()
	if stub != nil {
		stub.Send(reply)
	}
}

func (b *broker) detach(studio *attachedStudio) {
	b.mu.Lock()
	studio.conn = nil
	for call := range studio.unanswered {
		if stub := b.stubs[call[0]]; stub != nil {
			stub.Send(wire.Message{Kind: wire.Reply, ID: call[1]})
		}
	}
	b.mu.Unlock()
	time.Sleep(b.switches.Duration("ghost"))
	b.change(func() {
		b.studios = slices.DeleteFunc(b.studios, func(other *attachedStudio) bool { return other == studio })
	})
}

// change edits the list of Studios and tells every stub.
func (b *broker) change(edit func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	edit()
	for _, stub := range b.stubs {
		stub.Send(b.list())
	}
}

func (b *broker) list() wire.Message {
	list := wire.Message{Kind: wire.Studios}
	for _, studio := range b.studios {
		list.Studios = append(list.Studios, studio.Studio)
	}
	return list
}
