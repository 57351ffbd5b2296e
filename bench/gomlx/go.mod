module github.com/percept/percept/bench/gomlx

go 1.27.0

require (
	github.com/gomlx/compute v0.1.49 // gomlx v0.28.57 does not compile with v0.1.50
	github.com/gomlx/gomlx v0.28.57
)

require (
	github.com/go-logr/logr v1.4.4 // indirect
	github.com/google/uuid v1.6.0 // indirect
	github.com/pkg/errors v0.9.1 // indirect
	golang.org/x/exp v0.0.0-20261211212107-2c960c75c82f // indirect
	k8s.io/klog/v2 v2.140.0 // indirect
)
