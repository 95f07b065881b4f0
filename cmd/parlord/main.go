// Command parlord is the Parlor server.
package main

import "github.com/parlor-games/parlor/cmd/internal/daemon"

func main() { daemon.Run(daemon.Command()) }
