package luau

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

// module is the instantiated WebAssembly module, with the calls and memory access that C code needs.
type module struct {
	ctx      context.Context
	instance api.Module
	memory   api.Memory
	// A wazero function is not re-entrant, so each export has a pool.
	idle map[string][]api.Function
}

// imported is a function that the module imports. Arguments come on the stack, and the result goes in its first slot.
type imported func(stack []uint64)

func (m *module) instantiate(wasm []byte, imports map[string]imported) error {
	m.ctx = context.Background()
	m.idle = map[string][]api.Function{}
	// Compiling takes over a second. The cache is outside the home folder because tests throw theirs away.
	cache, err := wazero.NewCompilationCacheWithDir(filepath.Join(os.TempDir(), "studiosim-cache-"+strconv.Itoa(os.Getuid())))
	if err != nil {
		return err
	}
	runtime := wazero.NewRuntimeWithConfig(m.ctx, wazero.NewRuntimeConfig().WithCompilationCache(cache))
	compiled, err := runtime.CompileModule(m.ctx, wasm)
	if err != nil {
		return err
	}
	if err := m.link(runtime, compiled, imports); err != nil {
		return err
	}
	m.instance, err = runtime.InstantiateModule(withAllocator(m.ctx), compiled, wazero.NewModuleConfig().WithStartFunctions())
	if err != nil {
		return err
	}
	m.memory = m.instance.Memory()
	m.mustCall("emscripten_stack_init")
	m.mustCall("__wasm_call_ctors")
	return nil
}

func (m *module) link(runtime wazero.Runtime, compiled wazero.CompiledModule, imports map[string]imported) error {
	builders := map[string]wazero.HostModuleBuilder{}
	for _, definition := range compiled.ImportedFunctions() {
		moduleName, name, _ := definition.Import()
		if builders[moduleName] == nil {
			builders[moduleName] = runtime.NewHostModuleBuilder(moduleName)
		}
		function := imports[name]
		if function == nil {
			function = func([]uint64) { panic(fmt.Errorf("the VM called %s, which is not provided", name)) }
		}
		call := api.GoFunc(func(_ context.Context, stack []uint64) { function(stack) })
		builders[moduleName].NewFunctionBuilder().
			WithGoFunction(call, definition.ParamTypes(), definition.ResultTypes()).
			Export(name)
	}
	for _, builder := range builders {
		if _, err := builder.Instantiate(m.ctx); err != nil {
			return err
		}
	}
	return nil
}

func (m *module) call(name string, args ...uint64) (uint64, error) {
	var function api.Function
	if pool := m.idle[name]; len(pool) > 0 {
		function, m.idle[name] = pool[len(pool)-1], pool[:len(pool)-1]
	} else {
		function = m.instance.ExportedFunction(name)
	}
	var stack [4]uint64
	copy(stack[:], args)
	err := function.CallWithStack(m.ctx, stack[:])
	m.idle[name] = append(m.idle[name], function)
	return uint64(uint32(stack[0])), err
}

func (m *module) mustCall(name string, args ...uint64) uint64 {
	result, err := m.call(name, args...)
	if err != nil {
		panic(err)
	}
	return result
}

// newCString copies text into memory that the caller, or the C code it is handed to, must free.
func (m *module) newCString(text string) uint64 {
	address := uint32(m.mustCall("malloc", uint64(len(text)+1)))
	if address == 0 {
		panic(errors.New("the VM is out of memory"))
	}
	m.memory.WriteString(address, text+"\x00")
	return uint64(address)
}

func (m *module) cString(address uint64) string {
	rest, _ := m.memory.Read(uint32(address), m.memory.Size()-uint32(address))
	return string(rest[:bytes.IndexByte(rest, 0)])
}
