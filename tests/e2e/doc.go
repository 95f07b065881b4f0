// Package e2e has only tests. They start the server in their own process, on loopback and a
// real store, and use it as its clients do.
package e2e
