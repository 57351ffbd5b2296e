//go:build !linux

package cli

func allowedCores() string { return "" }
