package luau

import (
	"errors"
	"time"

	"github.com/tetratelabs/wazero/api"
)

const (
	pageSize    = 1 << 16
	memoryLimit = 1 << 31
)

var (
	errLongjmp = errors.New("longjmp")
	// errThrown is a C++ exception, which this build cannot catch. The compiler throws one at its limits.
	errThrown = errors.New("the code is too complex to compile")
)

// emscriptenImports is the part of Emscripten's JavaScript runtime that the VM uses.
func (m *module) emscriptenImports() map[string]imported {
	started := time.Now()
	return map[string]imported{
		"invoke_vii":                m.invokeCatchingLongjmp,
		"_emscripten_throw_longjmp": func([]uint64) { panic(errLongjmp) },
		"__cxa_throw":               func([]uint64) { panic(errThrown) },
		"emscripten_resize_heap":    m.growMemory,
		"emscripten_get_now":        func(stack []uint64) { stack[0] = api.EncodeF64(time.Since(started).Seconds() * 1e3) },
		"emscripten_date_now":       func(stack []uint64) { stack[0] = api.EncodeF64(float64(time.Now().UnixMilli())) },
		"clock_time_get":            m.readClock,
		"_tzset_js":                 func([]uint64) {},
		"_gmtime_js":                m.splitTime,
		"_localtime_js":             m.splitTime,
		"fd_write":                  m.discardOutput,
	}
}

// invokeCatchingLongjmp runs under every pcall and resume.
func (m *module) invokeCatchingLongjmp(stack []uint64) {
	stackPointer := m.mustCall("emscripten_stack_get_current")
	_, err := m.call("dynCall_vii", stack[0], stack[1], stack[2])
	if errors.Is(err, errLongjmp) {
		m.mustCall("_emscripten_stack_restore", stackPointer)
		m.mustCall("setThrew", 1, 0)
	} else if err != nil {
		panic(err)
	}
}

func (m *module) growMemory(stack []uint64) {
	have := uint64(m.memory.Size())
	want := max(uint64(uint32(stack[0])), min(have*3/2, memoryLimit))
	stack[0] = 0
	if _, grown := m.memory.Grow(uint32((want - have + pageSize - 1) / pageSize)); grown {
		stack[0] = 1
	}
}

func (m *module) readClock(stack []uint64) {
	m.memory.WriteUint64Le(uint32(stack[2]), uint64(time.Now().UnixNano()))
	stack[0] = 0
}

// splitTime fills a C struct tm. The simulated machine's time zone is UTC.
func (m *module) splitTime(stack []uint64) {
	t := time.Unix(int64(stack[0]), 0).UTC()
	fields := []int{t.Second(), t.Minute(), t.Hour(), t.Day(), int(t.Month()) - 1, t.Year() - 1900, int(t.Weekday()), t.YearDay() - 1, 0, 0}
	for i, field := range fields {
		m.memory.WriteUint32Le(uint32(stack[1])+uint32(4*i), uint32(field))
	}
}

// discardOutput swallows the debugging text that this build prints from getmetatable.
func (m *module) discardOutput(stack []uint64) {
	var written uint32
	for i := range uint32(stack[2]) {
		length, _ := m.memory.ReadUint32Le(uint32(stack[1]) + 8*i + 4)
		written += length
	}
	m.memory.WriteUint32Le(uint32(stack[3]), written)
	stack[0] = 0
}
