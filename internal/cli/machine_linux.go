package cli

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// allowedCores describes the cores that the process may run on.
func allowedCores() string {
	var cores unix.CPUSet
	_ = unix.SchedGetaffinity(0, &cores) // on failure, all ranks count as sharing theirs
	return fmt.Sprint(cores)
}
