package rpc

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"sync"

	"go.uber.org/zap"
	"google.golang.org/grpc/peer"
	"google.golang.org/protobuf/proto"
)

// Listener limits the connections that each client address may hold open, and lets
// [API.Disconnect] close them.
func (a *API) Listener(inner *net.TCPListener) net.Listener { return listener{inner, a} }

// Disconnect closes every connection. gRPC's own Stop would wait for those that
// have yet to say anything.
func (a *API) Disconnect() {
	for open := range a.connections.Range {
		open.(*connection).Close()
	}
}

type listener struct {
	*net.TCPListener
	api *API
}

func (l listener) Accept() (net.Conn, error) {
	for {
		tcp, err := l.AcceptTCP()
		if err != nil {
			return nil, err
		}
		// Left to itself, the kernel would hold megabytes for each client that stops reading.
		_ = tcp.SetWriteBuffer(128 << 10)
		address := addressOf(tcp.RemoteAddr())
		c := &connection{TCPConn: tcp, api: l.api, proxy: trusted(l.api.options.TrustedProxies, address)}
		if l.api.options.RateLimit > 0 && !c.proxy {
			if c.holder = l.api.limits.openConnection(network(address)); c.holder == nil {
				l.api.reportRefused(address)
				tcp.Close()
				continue
			}
		}
		l.api.connections.Store(c, nil)
		return c, nil
	}
}

func (a *API) reportRefused(address netip.Addr) {
	a.metrics.refusedConnections.Inc()
	a.connectionLog.Do(func() {
		a.options.Log.Warn("refusing connections from an address that has too many; if it is a proxy, name it as a trusted one",
			zap.Stringer("address", address))
	})
}

type connection struct {
	*net.TCPConn
	api *API
	// proxy is set if it carries the calls of many clients.
	proxy bool
	// holder is nil if no limit applies.
	holder *client
	// keyed is set once it has shown the API key, and released once it has given its
	// place back. limits.mu guards both.
	keyed, released bool

	mu sync.Mutex
	// unsent is this connection's share of holder.unsent.
	unsent int64
	closed bool
}

func (c *connection) Write(data []byte) (int, error) {
	n, err := c.TCPConn.Write(data)
	c.addUnsent(-int64(n))
	return n, err
}

// queued counts an answer that gRPC is about to queue.
func (c *connection) queued(answer any) {
	if c.holder != nil {
		c.addUnsent(int64(proto.Size(answer.(proto.Message))))
	}
}

func (c *connection) addUnsent(bytes int64) {
	if c.holder == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.closed {
		bytes = max(bytes, -c.unsent) // headers are written without having been counted
		c.unsent += bytes
		c.holder.unsent.Add(bytes)
	}
}

func (c *connection) Close() error {
	if _, open := c.api.connections.LoadAndDelete(c); open && c.holder != nil {
		c.api.limits.closeConnection(c)
		c.mu.Lock()
		c.closed = true
		c.holder.unsent.Add(-c.unsent)
		c.mu.Unlock()
	}
	return c.TCPConn.Close()
}

// LocalAddr carries the connection along, because an address is all that gRPC and
// net/http show a handler of it.
func (c *connection) LocalAddr() net.Addr { return localAddress{c.TCPConn.LocalAddr(), c} }

type localAddress struct {
	net.Addr
	connection *connection
}

// connectionOf returns the connection of a call, or nil if it did not come through
// an [API.Listener].
func connectionOf(ctx context.Context) *connection {
	address := ctx.Value(http.LocalAddrContextKey)
	if p, ok := peer.FromContext(ctx); ok && address == nil {
		address = p.LocalAddr
	}
	local, _ := address.(localAddress)
	return local.connection
}

func addressOf(address net.Addr) netip.Addr {
	tcp, _ := address.(*net.TCPAddr)
	return tcp.AddrPort().Addr().Unmap().WithZone("")
}
