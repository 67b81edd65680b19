// Package luau runs the real Luau VM: the WebAssembly build inside npm's luau-web, under wazero.
package luau

import (
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"strconv"

	"github.com/tetratelabs/wazero/api"
)

//go:embed prelude.luau
var prelude string

// HostFunc is a Go function that Luau calls as host(name, ...). Strings cross byte for byte, and an error is raised.
type HostFunc func(args []string) ([]string, error)

// VM is one Luau state. It is not safe for concurrent use.
type VM struct {
	module
	state uint64
	host  map[string]HostFunc
	// entry refers to the prelude's function that calls into the main module.
	entry uint64

	compiling [2]string // source and chunk name
	reported  string    // the JSON in which luau-web last reported values
	toPush    func(state uint64) int
	packet    []byte // waits for Luau to bring a buffer of its size
	results   []string
}

// New starts a VM. Its require(name) gets source text from the host function "source".
func New(wasm []byte, host map[string]HostFunc) (*VM, error) {
	vm := &VM{host: maps.Clone(host)}
	vm.host["return"] = func(args []string) ([]string, error) {
		vm.results = args
		return nil, nil
	}
	vm.host["setVectorMetatable"] = vm.setVectorMetatable
	imports := vm.emscriptenImports()
	maps.Copy(imports, vm.bridgeImports())
	if err := vm.instantiate(wasm, imports); err != nil {
		return nil, err
	}
	vm.state = vm.mustCall("makeLuaState", 1)
	chunk, err := vm.compile(prelude, "=prelude")
	if err != nil {
		return nil, err
	}
	if err := vm.protectedCall(chunk, "jfunction", "-1"); err != nil {
		return nil, err
	}
	vm.entry, err = vm.reportedFunction()
	return vm, err
}

// Call runs require(module)[function](args...), which must not yield, and returns its results as strings.
func (vm *VM) Call(module, function string, args ...string) ([]string, error) {
	vm.packet = pack(append([]string{module, function}, args...))
	if err := vm.protectedCall(vm.entry, "number", strconv.Itoa(len(vm.packet))); err != nil {
		return nil, err
	}
	return vm.results, nil
}

func (vm *VM) protectedCall(function uint64, argumentType, argument string) error {
	vm.willPush(argumentType, argument)
	status, err := vm.call("luaPcall", vm.state, function, 0)
	if err != nil {
		return fmt.Errorf("the Luau VM crashed: %w", err)
	}
	if status != 0 {
		return errors.New(vm.reportedValue().Error)
	}
	return nil
}

// compile returns a reference to the chunk's function. As in any Luau, the source ends at its first NUL.
func (vm *VM) compile(source, chunkName string) (uint64, error) {
	vm.compiling = [2]string{source, chunkName}
	stackPointer := vm.mustCall("emscripten_stack_get_current")
	if _, err := vm.call("luauLoad", vm.state, 0, 1); errors.Is(err, errThrown) {
		vm.mustCall("_emscripten_stack_restore", stackPointer)
		return 0, errThrown
	} else if err != nil {
		panic(err)
	}
	vm.mustCall("getLuaValue", vm.state, api.EncodeI32(-1))
	return vm.reportedFunction()
}

// setVectorMetatable replaces the metatable of native vectors, as Roblox does for Vector3. Luau code cannot, so
// this writes the VM's table of metatables by type, where vectors come just before strings.
// Its arguments are the tostring of the string metatable and of the new one.
func (vm *VM) setVectorMetatable(args []string) ([]string, error) {
	const globalStateSize = 8192
	globalState, _ := vm.memory.Read(uint32(vm.state), globalStateSize)
	for offset := 4; offset < len(globalState); offset += 4 {
		vectors, strings := globalState[offset-4:], globalState[offset:]
		if binary.LittleEndian.Uint32(strings) == addressOf(args[0]) {
			binary.LittleEndian.PutUint32(vectors, addressOf(args[1]))
			return nil, nil
		}
	}
	return nil, errors.New("luau-web is not the pinned build")
}
