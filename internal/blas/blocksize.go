package blas

import "github.com/percept/percept/internal/simd"

// blockSizes are the cache blocks of c = a·b in one precision, under their BLIS names.
// The register tile, MR by NR, depends on the instruction set, and is in the targets of simd's generator.
type blockSizes struct {
	mc, kc int // a block of a is [mc, kc]. It stays in the L2 cache while the panels of b pass through L1.
	nc     int // columns of b that are packed into the L1 cache at a time; float32 needs no packing

	tileRows, tileCols int // a tile of c that the caller consumes while it is in cache
}

// A bfloat16 block takes half the memory. Larger blocks also convert fewer values twice.
var (
	float32Blocks = blockSizes{mc: 192, kc: 256, tileRows: 96, tileCols: 64}
	bf16Blocks    = blockSizes{mc: 256, kc: 512, nc: 64, tileRows: 192, tileCols: 256}
)

// getBlockSizes returns the block sizes of the precision that bf16 selects.
func getBlockSizes(bf16 *BF16Workspace) *blockSizes {
	if bf16 != nil {
		return &bf16Blocks
	}
	return &float32Blocks
}

// NewTile returns a matrix for computing a large product one cache-resident tile at a time, in the precision that bf16 selects.
func NewTile(bf16 *BF16Workspace) simd.Matrix {
	sizes := getBlockSizes(bf16)
	return simd.Blocked(sizes.tileRows, sizes.tileCols).New()
}

// computeBlockLength returns the multiple of termGroup that divides length into the fewest equal blocks of at most maxLength.
func computeBlockLength(length, maxLength int) int {
	if length <= maxLength {
		return length
	}
	blockCount := (length + maxLength - 1) / maxLength
	return (length + blockCount*termGroup - 1) / (blockCount * termGroup) * termGroup
}
