package limits

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"sync"

	"go.uber.org/zap"
	"google.golang.org/grpc/peer"
)

// Listener limits the connections that each client address may hold open, and lets
// [Limits.Disconnect] close them.
func (l *Limits) Listener(inner *net.TCPListener) net.Listener { return listener{inner, l} }

// Disconnect closes every connection. gRPC's own Stop would wait for those that have not
// sent anything yet.
func (l *Limits) Disconnect() {
	for open := range l.connections.Range {
		open.(*Connection).Close()
	}
}

type listener struct {
	*net.TCPListener
	limits *Limits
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
		c := &Connection{TCPConn: tcp, limits: l.limits, Proxy: trusted(l.limits.options.TrustedProxies, address)}
		if l.limits.options.RateLimit > 0 && !c.Proxy {
			if c.holder = l.limits.openConnection(network(address)); c.holder == nil {
				l.limits.reportRefused(address)
				tcp.Close()
				continue
			}
		}
		l.limits.connections.Store(c, nil)
		return c, nil
	}
}

// RefusedConnections counts the connections that were closed on accept.
func (l *Limits) RefusedConnections() int64 { return l.refused.Load() }

func (l *Limits) reportRefused(address netip.Addr) {
	l.refused.Add(1)
	l.connectionLog.Do(func() {
		l.options.Log.Warn("refusing connections from an address that has too many; if it is a proxy, name it as a trusted one",
			zap.Stringer("address", address))
	})
}

// Connection is a client's connection, which counts against its address.
type Connection struct {
	*net.TCPConn
	limits *Limits
	// Proxy is set if it carries the calls of many clients.
	Proxy bool
	// holder is nil if no limit applies.
	holder *usage
	// keyed is set once it has shown the API key, and released once it has released its slot.
	// limits.mu guards both.
	keyed, released bool

	mu sync.Mutex
	// unsent is this connection's share of holder.unsent.
	unsent int64
	closed bool
}

func (c *Connection) Write(data []byte) (int, error) {
	n, err := c.TCPConn.Write(data)
	c.addUnsent(-int64(n))
	return n, err
}

// Queued counts the bytes of an answer that gRPC is about to queue.
func (c *Connection) Queued(bytes int) { c.addUnsent(int64(bytes)) }

func (c *Connection) addUnsent(bytes int64) {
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

// Close closes the connection and releases its slot.
func (c *Connection) Close() error {
	if _, open := c.limits.connections.LoadAndDelete(c); open && c.holder != nil {
		c.limits.closeConnection(c)
		c.mu.Lock()
		c.closed = true
		c.holder.unsent.Add(-c.unsent)
		c.mu.Unlock()
	}
	return c.TCPConn.Close()
}

// LocalAddr returns an address that also points to the connection, because gRPC and
// net/http give a handler only the addresses of its connection.
func (c *Connection) LocalAddr() net.Addr { return localAddress{c.TCPConn.LocalAddr(), c} }

type localAddress struct {
	net.Addr
	connection *Connection
}

// ConnectionOf returns the connection of a call, or nil if it did not come through
// a [Limits.Listener].
func ConnectionOf(ctx context.Context) *Connection {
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
