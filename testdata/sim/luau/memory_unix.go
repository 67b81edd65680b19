//go:build unix

package luau

import (
	"context"
	"syscall"

	"github.com/tetratelabs/wazero/experimental"
)

// reserved is a linear memory whose whole range is mapped at once, so that growing it never copies.
type reserved []byte

func (r reserved) Reallocate(size uint64) []byte { return r[:size] }
func (r reserved) Free()                         { _ = syscall.Munmap(r) }

func withAllocator(ctx context.Context) context.Context {
	reserve := func(_, limit uint64) experimental.LinearMemory {
		memory, err := syscall.Mmap(-1, 0, int(limit), syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
		if err != nil {
			panic(err)
		}
		return reserved(memory)
	}
	return experimental.WithMemoryAllocator(ctx, experimental.MemoryAllocatorFunc(reserve))
}
