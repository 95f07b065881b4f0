package service

import (
	"crypto/tls"
	"errors"
	"fmt"
	"sync/atomic"

	"go.uber.org/zap"
)

// certificate is a TLS certificate that can be replaced while it is served.
type certificate struct {
	certFile, keyFile string
	current           atomic.Pointer[tls.Certificate]
}

func (c *certificate) load() error {
	loaded, err := tls.LoadX509KeyPair(c.certFile, c.keyFile)
	if err != nil {
		return fmt.Errorf("load the TLS certificate and key: %w", err)
	}
	c.current.Store(&loaded)
	return nil
}

func (c *certificate) tlsConfig() *tls.Config {
	return &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return c.current.Load(), nil }}
}

// ReloadCertificate reads the files of [Config.TLSCert] and [Config.TLSKey] again, for
// new connections; open ones go on. After an error the old certificate stays in use.
func (s *Server) ReloadCertificate() error {
	if s.certificate == nil {
		return errors.New("the server has no TLS certificate")
	}
	if err := s.certificate.load(); err != nil {
		return err
	}
	s.log.Info("reloaded the TLS certificate", zap.String("file", s.certificate.certFile))
	return nil
}
