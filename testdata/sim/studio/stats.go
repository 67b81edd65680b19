package studio

import (
	"maps"
	"sync"
	"time"

	"studiosim/wire"
)

// counts is the body of GET /stats.
type counts struct {
	LuauCalls           int            `json:"luauCalls"`
	ToolCalls           int            `json:"toolCalls"`
	CallsByTool         map[string]int `json:"callsByTool"`
	RequestBytes        int            `json:"requestBytes"`
	ReplyBytes          int            `json:"replyBytes"`
	LargestReply        int            `json:"largestReply"`
	BusyMicros          int64          `json:"busyMicros"`
	LongestFreezeMicros int64          `json:"longestFreezeMicros"`
	Mutations           int64          `json:"mutations"`
}

type stats struct {
	mu     sync.Mutex
	counts counts
}

func (s *stats) received(call wire.Message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.counts.CallsByTool == nil {
		s.counts.CallsByTool = map[string]int{}
	}
	s.counts.CallsByTool[call.Tool]++
	s.counts.ToolCalls++
	s.counts.RequestBytes += len(call.Arguments)
}

func (s *stats) answered(result wire.Result, took time.Duration) {
	size := len(result.Content[0].Data)
	if text := result.Content[0].Text; text != nil {
		size = len(*text)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counts.ReplyBytes += size
	s.counts.LargestReply = max(s.counts.LargestReply, size)
	s.counts.BusyMicros += took.Microseconds()
}

func (s *studio) counts() counts {
	s.stats.mu.Lock()
	defer s.stats.mu.Unlock()
	current := s.stats.counts
	current.CallsByTool = maps.Clone(current.CallsByTool)
	current.LuauCalls = current.CallsByTool["execute_luau"]
	current.Mutations = s.engine.Mutations.Load()
	current.LongestFreezeMicros = s.engine.LongestFreeze.Load()
	return current
}
