// Command percept trains, explains and ships perceptrons, linear units and multi-layer networks.
package main

import (
	"os"

	"github.com/percept/percept/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
