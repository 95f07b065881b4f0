package faults

import (
	"io"
	"net"
	"sync"
	"sync/atomic"
	"testing"
)

// proxy passes TCP connections on, and breaks them when told to. It also gives a
// server one address through its restarts, though each takes a new port.
type proxy struct {
	listener net.Listener
	// muted drops what the target sends, while what it is sent still arrives.
	muted atomic.Bool

	mu     sync.Mutex
	target string // empty while there is none
	open   map[net.Conn]bool
}

func startProxy(t *testing.T) *proxy {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	p := &proxy{listener: listener, open: make(map[net.Conn]bool)}
	t.Cleanup(func() {
		listener.Close()
		p.cut()
	})
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go p.pass(client)
		}
	}()
	return p
}

func (p *proxy) address() string { return p.listener.Addr().String() }

func (p *proxy) pointAt(target string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.target = target
}

// disconnect breaks every connection, and each new one until reconnect is called.
func (p *proxy) disconnect() (reconnect func()) {
	p.mu.Lock()
	target := p.target
	p.target = ""
	p.mu.Unlock()
	p.cut()
	return func() { p.pointAt(target) }
}

// mute drops the answers that pass the proxies, until cut is called.
func mute(proxies ...*proxy) (cut func()) {
	for _, p := range proxies {
		p.muted.Store(true)
	}
	return func() {
		for _, p := range proxies {
			p.cut()
		}
	}
}

// cut breaks every connection, and ends any muting.
func (p *proxy) cut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for client := range p.open {
		client.Close()
	}
	clear(p.open)
	p.muted.Store(false)
}

func (p *proxy) pass(client net.Conn) {
	p.mu.Lock()
	target := p.target
	p.open[client] = true
	p.mu.Unlock()
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		client.Close()
		delete(p.open, client)
	}()

	if target == "" {
		return
	}
	server, err := net.Dial("tcp", target)
	if err != nil {
		return
	}
	go func() {
		defer server.Close()
		_, _ = io.Copy(server, client)
	}()
	_, _ = io.Copy(mutable{client, &p.muted}, server)
}

type mutable struct {
	client io.Writer
	muted  *atomic.Bool
}

func (m mutable) Write(data []byte) (int, error) {
	if m.muted.Load() {
		return len(data), nil
	}
	return m.client.Write(data)
}
