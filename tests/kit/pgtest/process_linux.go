package pgtest

import (
	"os"
	"syscall"
)

// nobody runs the server when the caller is root, which PostgreSQL refuses to be.
const nobody = 65534

func giveToServer(path string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	return os.Chown(path, nobody, nobody)
}

func serverAttributes() *syscall.SysProcAttr {
	// A test that is killed then leaves no server behind.
	attributes := &syscall.SysProcAttr{Pdeathsig: syscall.SIGQUIT}
	if os.Geteuid() == 0 {
		attributes.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return attributes
}
