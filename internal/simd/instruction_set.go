// Package simd holds the arithmetic kernels. Each is generated for every instruction set
// and has a reference version in plain Go, which other CPUs run and the tests compare against.
//
// Kernels check nothing: their callers pass matrices of the shapes described.
package simd

import "golang.org/x/sys/cpu"

//go:generate go run -C _gen .

// An InstructionSet identifies one implementation of the kernels.
type InstructionSet uint8

// The instruction sets, slowest first.
const (
	Go InstructionSet = iota
	NEON
	AVX2
	AVX512
)

// String returns the usual name of the instruction set.
func (s InstructionSet) String() string { return [...]string{"Go", "NEON", "AVX2", "AVX-512"}[s] }

// instructionSet is the fastest that this CPU supports. GODEBUG=cpu.avx512f=off and cpu.avx2=off select slower ones.
var instructionSet = listInstructionSets()[0]

// bf16InstructionSet supports bfloat16 on this CPU. It equals none of the constants if the CPU lacks bfloat16.
var bf16InstructionSet = func() InstructionSet {
	switch {
	case cpu.X86.HasAVX512BF16:
		return AVX512
	case armHasBF16():
		return NEON
	}
	return AVX512 + 1
}()

// GetInstructionSet returns the instruction set that the kernels use on this CPU.
func GetInstructionSet() InstructionSet { return instructionSet }

// listInstructionSets returns the instruction sets that this CPU supports, fastest first.
func listInstructionSets() (sets []InstructionSet) {
	if x := &cpu.X86; x.HasAVX2 && x.HasFMA {
		if x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512VL {
			sets = append(sets, AVX512)
		}
		sets = append(sets, AVX2)
	}
	if cpu.ARM64.HasASIMD {
		sets = append(sets, NEON)
	}
	return append(sets, Go)
}
