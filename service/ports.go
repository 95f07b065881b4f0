package service

import (
	"fmt"
	"net"
	"strings"
)

// ports are a server's listeners. The one for metrics may be nil.
type ports struct {
	grpc, http, metrics *net.TCPListener
}

func listen(config Config) (p ports, err error) {
	p.grpc, err = listenOn("gRPC", config.GRPCAddr)
	if err == nil {
		p.http, err = listenOn("HTTP", config.HTTPAddr)
	}
	if err == nil && config.MetricsAddr != "" {
		p.metrics, err = listenOn("metrics", config.MetricsAddr)
	}
	if err != nil {
		p.close()
	}
	return p, err
}

func listenOn(name, address string) (*net.TCPListener, error) {
	if address = strings.TrimSpace(address); strings.Trim(address, "0123456789") == "" {
		address = "127.0.0.1:" + address // a bare port
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("cannot serve %s: %w; if another server is running there, stop it, or else choose another %s address, as HOST:PORT", name, err, name)
	}
	return listener.(*net.TCPListener), nil
}

func isLoopback(listener *net.TCPListener) bool {
	return listener != nil && listener.Addr().(*net.TCPAddr).IP.IsLoopback()
}

func (p ports) close() {
	for _, listener := range []*net.TCPListener{p.grpc, p.http, p.metrics} {
		if listener != nil {
			listener.Close()
		}
	}
}
