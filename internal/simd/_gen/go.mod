module github.com/percept/percept/internal/simd/_gen

go 1.27.0
