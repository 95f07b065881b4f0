// Command parlord is the Parlor server.
package main

import "github.com/parlor-games/parlor/cmd/parlord/app"

func main() { app.Main() }
