package luau

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tetratelabs/wazero/api"
)

// luau-web's own bridge carries only JSON and C strings. So real data crosses in packets: Luau buffers whose
// address tostring reveals, holding strings that each follow their 32-bit length.

// bridgeImports is the part of luau-web's JavaScript side that the VM uses.
func (vm *VM) bridgeImports() map[string]imported {
	report := func(slot int) imported {
		return func(stack []uint64) {
			vm.reported = vm.cString(stack[slot])
			stack[0] = 0
		}
	}
	push := func(stack []uint64) { stack[0] = uint64(vm.toPush(stack[0])) }
	return map[string]imported{
		"ensureInterop":             func([]uint64) {},
		"setEnvFromJS":              func([]uint64) {},
		"pushTransactionString":     report(1),
		"setMultretData":            report(2),
		"pushArgs":                  push,
		"pushRetData":               push,
		"acceptStringTransaction":   func(stack []uint64) { stack[0] = vm.newCString(vm.compiling[uint32(stack[1])]) },
		"__asyncjs__callJSFunction": vm.answerLuau,
	}
}

// answerLuau serves the prelude's one callback, whose argument is an empty buffer to fill or a request's packet.
func (vm *VM) answerLuau(stack []uint64) {
	state, arguments := stack[0], vm.cString(stack[3])
	stack[0] = 0
	buffer := vm.buffer(arguments)
	if vm.packet != nil {
		copy(buffer, vm.packet)
		vm.packet = nil
		vm.toPush = func(uint64) int { return 0 }
		return
	}
	request := unpack(buffer)
	if request[0] == "compile" {
		vm.answerCompile(request[1], request[2])
		return
	}
	results, err := vm.callHost(request[0], request[1:])
	if err != nil {
		vm.push(state, "string", err.Error())
		stack[0] = api.EncodeI32(-1)
		return
	}
	if len(results) > 0 {
		vm.packet = pack(results)
	}
	vm.willPush("number", strconv.Itoa(len(vm.packet)))
}

func (vm *VM) callHost(name string, args []string) ([]string, error) {
	if vm.host[name] == nil {
		return nil, fmt.Errorf("there is no host function %q", name)
	}
	return vm.host[name](args)
}

func (vm *VM) answerCompile(source, chunkName string) {
	function, err := vm.compile(source, chunkName)
	if err != nil {
		vm.willPush("string", err.Error())
		return
	}
	vm.toPush = func(state uint64) int {
		vm.push(state, "lfunction", strconv.FormatUint(function, 10))
		vm.mustCall("luaUnref", vm.state, function)
		return 1
	}
}

// willPush sets the one value that the VM gets when it next asks for arguments or results.
func (vm *VM) willPush(valueType, value string) {
	vm.toPush = func(state uint64) int {
		vm.push(state, valueType, value)
		return 1
	}
}

func (vm *VM) push(state uint64, valueType, value string) {
	address := vm.newCString(valueType + "\x00" + value)
	vm.mustCall("pushValueToLuaWrapper", state, address, address+uint64(len(valueType))+1, address)
	vm.mustCall("free", address)
}

type reportedValue struct {
	Type  string
	Value any
	Error string
}

func (vm *VM) reportedValue() reportedValue {
	var value reportedValue
	first := strings.NewReader(strings.TrimPrefix(vm.reported, "["))
	decoder := json.NewDecoder(first)
	decoder.UseNumber()
	if decoder.Decode(&value) != nil {
		return reportedValue{Value: vm.reported, Error: vm.reported}
	}
	return value
}

// reportedFunction returns the function that was last reported. Anything else is a compiler's message.
func (vm *VM) reportedFunction() (uint64, error) {
	value := vm.reportedValue()
	if value.Type != "function" {
		return 0, errors.New(fmt.Sprint(value.Value))
	}
	return strconv.ParseUint(fmt.Sprint(value.Value), 10, 32)
}

// buffer returns the live bytes of the buffer named in text. Luau's collector never moves an object.
func (vm *VM) buffer(text string) []byte {
	address := addressOf(text)
	length, _ := vm.memory.ReadUint32Le(address + 4)
	data, _ := vm.memory.Read(address+8, length)
	return data
}

// addressOf reads the last address in text such as "table: 0x00000000001a2b3c".
func addressOf(text string) uint32 {
	digits, _, _ := strings.Cut(text[strings.LastIndex(text, "0x")+2:], `"`)
	address, _ := strconv.ParseUint(digits, 16, 32)
	return uint32(address)
}

func pack(values []string) []byte {
	var packet []byte
	for _, value := range values {
		packet = append(binary.LittleEndian.AppendUint32(packet, uint32(len(value))), value...)
	}
	return packet
}

func unpack(packet []byte) []string {
	var values []string
	for len(packet) > 0 {
		end := 4 + binary.LittleEndian.Uint32(packet)
		values = append(values, string(packet[4:end]))
		packet = packet[end:]
	}
	return values
}
