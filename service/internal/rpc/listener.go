package rpc

import (
	"net"
	"net/netip"
	"sync"
)

// Listener limits the connections that each client address may hold open.
func (a *API) Listener(inner *net.TCPListener) net.Listener { return listener{inner, a} }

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
		address := addressOf(tcp.RemoteAddr())
		if l.api.options.RateLimit == 0 || trusted(l.api.options.TrustedProxies, address) {
			return &connection{TCPConn: tcp, release: func() {}}, nil
		}
		if release, ok := l.api.limits.openConnection(network(address)); ok {
			return &connection{TCPConn: tcp, release: sync.OnceFunc(release)}, nil
		}
		tcp.Close()
	}
}

type connection struct {
	*net.TCPConn
	release func()
}

func (c *connection) Close() error {
	c.release()
	return c.TCPConn.Close()
}

// LocalAddr carries the connection along, because an address is all that gRPC
// shows a handler of it.
func (c *connection) LocalAddr() net.Addr { return localAddress{c.TCPConn.LocalAddr(), c} }

type localAddress struct {
	net.Addr
	connection *connection
}

func addressOf(address net.Addr) netip.Addr {
	tcp, _ := address.(*net.TCPAddr)
	return tcp.AddrPort().Addr().Unmap().WithZone("")
}
