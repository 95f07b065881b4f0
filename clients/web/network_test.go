package web_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// A network lies between a page and its server, and can hold calls up.
type network struct {
	URL string

	mu    sync.Mutex
	holds map[string]*hold
}

type hold struct {
	answers  bool
	released chan struct{}
}

func (h *hold) wait(ctx context.Context) {
	select {
	case <-h.released:
	case <-ctx.Done():
	}
}

// sockets stands in for a path, to hold up the messages on sockets that are open.
const sockets = "sockets"

// heldSocket is the server's end of a socket. It breaks when answers that it lost are released.
type heldSocket struct {
	io.ReadWriteCloser
	network *network
	ctx     context.Context
}

func (s heldSocket) Write(data []byte) (int, error) {
	if h := s.network.holdFor(sockets); h != nil && !h.answers {
		h.wait(s.ctx)
	}
	return s.ReadWriteCloser.Write(data)
}

func (s heldSocket) Read(data []byte) (int, error) {
	n, err := s.ReadWriteCloser.Read(data)
	if h := s.network.holdFor(sockets); h != nil && h.answers {
		h.wait(s.ctx)
		return 0, io.ErrUnexpectedEOF
	}
	return n, err
}

func networkTo(t *testing.T, serverURL string) *network {
	n := &network{holds: map[string]*hold{}}
	proxy := proxyTo(t, serverURL)
	proxy.ModifyResponse = func(r *http.Response) error {
		if r.StatusCode == http.StatusSwitchingProtocols {
			r.Body = heldSocket{r.Body.(io.ReadWriteCloser), n, t.Context()}
		}
		return nil
	}
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if h := n.holdFor(r.URL.Path); h != nil {
			if h.answers {
				proxy.ServeHTTP(httptest.NewRecorder(), r.WithContext(context.WithoutCancel(r.Context())))
			}
			h.wait(t.Context())
			if h.answers {
				return
			}
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(front.Close)
	n.URL = front.URL
	return n
}

// delay keeps calls whose path ends so from the server, until they are released.
func (n *network) delay(suffix string) (release func()) { return n.add(suffix, false) }

// loseAnswers lets such calls reach the server, and never answers them. Once
// released, new calls get through.
func (n *network) loseAnswers(suffix string) (release func()) { return n.add(suffix, true) }

func (n *network) add(suffix string, answers bool) func() {
	n.mu.Lock()
	defer n.mu.Unlock()
	h := &hold{answers, make(chan struct{})}
	n.holds[suffix] = h
	return func() {
		n.mu.Lock()
		defer n.mu.Unlock()
		delete(n.holds, suffix)
		close(h.released)
	}
}

func (n *network) holdFor(path string) *hold {
	n.mu.Lock()
	defer n.mu.Unlock()
	for suffix, h := range n.holds {
		if strings.HasSuffix(path, suffix) {
			return h
		}
	}
	return nil
}
