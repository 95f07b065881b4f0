package faults

import (
	"context"
	"slices"
	"testing"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// These are helpers for tests that follow one scenario. Each ends the test if it fails.

// patient returns a context that times out after patience.
func patient(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	return ctx
}

// sitDown creates a session, and returns a client for each of its people.
func sitDown(t *testing.T, request string, endpoints ...*endpoint) []*client {
	t.Helper()
	players, _, err := newClient(overGRPC, endpoints...).create(patient(t), request)
	must(t, err)
	return players
}

func (c *client) mustGet(t *testing.T) *parlorv1.Session {
	t.Helper()
	ctx := c.speaking(patient(t))
	session, err := c.look(ctx, func() (*parlorv1.Session, error) {
		response, err := c.api().GetSession(ctx, &parlorv1.GetSessionRequest{Id: c.history.id})
		return response.GetSession(), err
	})
	must(t, err)
	return session
}

// firstAction returns the first legal action.
func (c *client) firstAction(t *testing.T) *parlorv1.Action {
	t.Helper()
	legal, err := c.actions(patient(t))
	must(t, err)
	if len(legal.Actions) == 0 {
		t.Fatalf("seat %d has no action at version %d", c.seat, legal.Version)
	}
	return legal.Actions[0]
}

func (c *client) mustMove(t *testing.T, action *parlorv1.Action) call {
	t.Helper()
	return c.mustSend(t, newMove(action))
}

func (c *client) mustSend(t *testing.T, m call) call {
	t.Helper()
	m, err := c.move(patient(t), m)
	if must(t, err); m.refusal != "" {
		t.Fatalf("{%v} was refused with %s", m.action, m.refusal)
	}
	return m
}

// playOut takes the first legal action until the game is over.
func (c *client) playOut(t *testing.T) {
	t.Helper()
	for {
		session, err := c.waitTurn(patient(t))
		if must(t, err); session.Status == parlorv1.Session_FINISHED {
			return
		}
		if slices.Contains(session.ToAct, c.seat) { // else the wait timed out
			c.mustMove(t, c.firstAction(t))
		}
	}
}

func (c *client) mustResign(t *testing.T) {
	t.Helper()
	ctx := as(patient(t), c.token)
	_, err := persist(ctx, func() error {
		_, err := c.api().ResignSession(ctx, &parlorv1.ResignSessionRequest{Id: c.history.id})
		return err
	})
	must(t, err)
}

// mustKeepGuarantees checks the history of the client's finished session.
func (c *client) mustKeepGuarantees(t *testing.T) {
	t.Helper()
	must(t, c.readBack(patient(t)))
	if found := breaches(c.history); len(found) > 0 {
		t.Fatal(found)
	}
}

// attach opens a stream and takes its first frame, trying again if the store is slow.
func (c *client) attach(t *testing.T, e *endpoint, transport string) (s *stream, receive receiver) {
	t.Helper()
	s, ctx := c.history.newStream(transport), patient(t)
	_, err := persist(ctx, func() (err error) {
		if receive, err = e.watch(ctx, transport, c.history.id, 0); err != nil {
			return err
		}
		frame, err := receive()
		s.take(frame)
		return err
	})
	must(t, err)
	return s, receive
}
