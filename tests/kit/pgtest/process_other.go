//go:build !linux

package pgtest

import "syscall"

// Elsewhere than on Linux the server runs as the caller, who must not be root.

func giveToServer(string) error { return nil }

func serverAttributes() *syscall.SysProcAttr { return nil }
