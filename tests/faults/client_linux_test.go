package faults

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/google/uuid"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// client repeats each call, at any of the servers, until one answers it, and records
// the answer in the session's history. It is for one goroutine.
type client struct {
	endpoints []*endpoint
	transport string
	chance    *rand.Rand

	history *history
	seat    int32
	token   string
	// headers, unless nil, speak for a player or the operator in place of a seat's token.
	headers []string

	// playing is the open Play stream, if any, and heard the frames of all there have been.
	playing playStream
	heard   *stream
}

func newClient(transport string, endpoints ...*endpoint) *client {
	return &client{endpoints: endpoints, transport: transport, chance: rand.New(rand.NewPCG(0, 0))}
}

// fork returns another client of the same session and seat.
func (c *client) fork(transport string) *client {
	return &client{
		endpoints: c.endpoints, transport: transport, chance: rand.New(rand.NewPCG(c.chance.Uint64(), 0)),
		history: c.history, seat: c.seat, token: c.token, headers: c.headers,
	}
}

func (c *client) speaking(ctx context.Context) context.Context {
	switch {
	case c.headers != nil:
		return with(ctx, c.headers)
	case c.token != "":
		return as(ctx, c.token)
	}
	return ctx
}

func pick[T any](chance *rand.Rand, from ...T) T { return from[chance.IntN(len(from))] }

func (c *client) api() parlorv1.SessionServiceClient {
	e := pick(c.chance, c.endpoints...)
	if c.transport == overREST {
		return e.rest
	}
	return e.grpc
}

// answered reports whether an attempt has settled its call.
func answered(err error) bool {
	return err == nil || goclient.Reason(err) != "" && status.Code(err) != codes.Unavailable
}

// persist makes attempts until one is answered, and returns how many were not.
func persist(ctx context.Context, attempt func() error) (unanswered int, err error) {
	for ; ; unanswered++ {
		if err = attempt(); answered(err) {
			return unanswered, err
		}
		select {
		case <-time.After(time.Duration(min(unanswered+1, 10)) * 20 * time.Millisecond):
		case <-ctx.Done():
			return unanswered, fmt.Errorf("%w; the last attempt gave: %s", context.Cause(ctx), status.Convert(err).Message())
		}
	}
}

// do is persist for a call of the history. A refusal that a race can cause goes in
// the record, and is no error.
func (c *client) do(ctx context.Context, record *call, attempt func() error) (err error) {
	record.start, record.turnedDown = time.Now(), nil
	record.unanswered, err = persist(ctx, func() error {
		record.lastAttempt = time.Now()
		err := attempt()
		if goclient.Reason(err) != "" {
			record.turnedDown = append(record.turnedDown, span{record.lastAttempt, time.Now()})
		}
		return err
	})
	record.end = time.Now()
	if code := status.Code(err); code == codes.FailedPrecondition || code == codes.Aborted {
		record.refusal = goclient.Reason(err)
	} else if err != nil {
		return err
	}
	c.history.record(*record)
	return nil
}

// look records the session that a call shows.
func (c *client) look(ctx context.Context, attempt func() (*parlorv1.Session, error)) (session *parlorv1.Session, err error) {
	var start time.Time
	if _, err := persist(ctx, func() (err error) {
		start = time.Now()
		session, err = attempt()
		return err
	}); err != nil {
		return nil, err
	}
	c.history.record(call{kind: look, start: start, end: time.Now(), version: session.Version, commitment: session.SeedCommitment, clocks: clocksOf(session)})
	return session, nil
}

// create starts a session from a request in JSON, and a history for it. It returns
// a client for each token, and leaves this one a spectator.
func (c *client) create(ctx context.Context, text string) (players []*client, session *parlorv1.Session, err error) {
	request := new(parlorv1.CreateSessionRequest)
	if err := protojson.Unmarshal([]byte(text), request); err != nil {
		return nil, nil, err
	}
	request.RequestId, c.history = uuid.NewString(), new(history)
	var response *parlorv1.CreateSessionResponse
	if session, err = c.look(ctx, func() (_ *parlorv1.Session, err error) {
		response, err = c.api().CreateSession(ctx, request)
		return response.GetSession(), err
	}); err != nil {
		return nil, nil, err
	}
	c.history.id = session.Id
	for _, token := range response.Tokens {
		player := c.fork(c.transport)
		player.seat, player.token = token.Seat, token.Token
		players = append(players, player)
	}
	return players, session, nil
}

// join leaves the client without a seat if others were quicker.
func (c *client) join(ctx context.Context, name string) error {
	record := &call{kind: join, requestID: uuid.NewString(), name: name}
	ctx = c.speaking(ctx)
	return c.do(ctx, record, func() error {
		response, err := c.api().JoinSession(ctx, &parlorv1.JoinSessionRequest{Id: c.history.id, Name: name, RequestId: record.requestID})
		record.seat = response.GetSession().GetYou()
		c.seat, c.token = record.seat, response.GetToken()
		return err
	})
}

// restart returns the successor's id, and gives the client its seat there.
func (c *client) restart(ctx context.Context) (string, error) {
	record := &call{kind: restart, seat: c.seat}
	err := c.do(ctx, record, func() error {
		response, err := c.api().RestartSession(c.speaking(ctx), &parlorv1.RestartSessionRequest{Id: c.history.id})
		if err == nil {
			record.successor, c.seat, c.token = response.Session.Id, response.Session.You, response.Token
		}
		return err
	})
	if record.refusal != "" {
		return "", fmt.Errorf("a restart was refused with %s", record.refusal)
	}
	return record.successor, err
}

// abort may be refused, if the game has gone too far.
func (c *client) abort(ctx context.Context) error {
	return c.do(ctx, &call{kind: abort, seat: c.seat}, func() error {
		_, err := c.api().AbortSession(c.speaking(ctx), &parlorv1.AbortSessionRequest{Id: c.history.id})
		return err
	})
}

func (c *client) waitTurn(ctx context.Context) (*parlorv1.Session, error) {
	return c.look(ctx, func() (*parlorv1.Session, error) {
		response, err := c.api().WaitTurn(c.speaking(ctx), &parlorv1.WaitTurnRequest{Id: c.history.id})
		return response.GetSession(), err
	})
}

// actions returns some legal actions, and the version at which they are.
func (c *client) actions(ctx context.Context) (response *parlorv1.ListActionsResponse, err error) {
	_, err = c.look(ctx, func() (_ *parlorv1.Session, err error) {
		response, err = c.api().ListActions(c.speaking(ctx), &parlorv1.ListActionsRequest{Id: c.history.id, PageSize: 16})
		return &parlorv1.Session{Version: response.GetVersion()}, err
	})
	return response, err
}

func newMove(action *parlorv1.Action) call {
	return call{kind: move, requestID: uuid.NewString(), action: action}
}

// move sends a new move or repeats an old one, and returns it with its answer.
func (c *client) move(ctx context.Context, m call) (call, error) {
	m.seat = c.seat
	action := m.action
	if m.text != "" {
		action = nil
	}
	err := c.do(ctx, &m, func() (err error) {
		if c.transport == overPlay || isSocket(c.transport) {
			m.version, err = c.play(ctx, &parlorv1.PlayAction{Action: action, Text: m.text, RequestId: m.requestID, IfVersion: m.ifVersion})
			return err
		}
		if c.transport == overBatch {
			// The second is a repeat of the first, which must not be played again.
			entry := &parlorv1.BatchAction{Id: c.history.id, Action: action, Text: m.text, RequestId: m.requestID, IfVersion: m.ifVersion}
			response, err := c.api().BatchAct(c.speaking(ctx), &parlorv1.BatchActRequest{Requests: []*parlorv1.BatchAction{entry, entry}})
			if err != nil {
				return err
			}
			m.version = response.Results[1].Version
			return errorOf(response.Results[1].Error)
		}
		response, err := c.api().Act(c.speaking(ctx), &parlorv1.ActRequest{Id: c.history.id, Action: action, Text: m.text, RequestId: m.requestID, IfVersion: m.ifVersion})
		if err == nil {
			m.version = response.Steps[0].Version
		}
		return err
	})
	return m, err
}

// play makes one attempt on the Play stream, which it opens or resumes if need be.
func (c *client) play(ctx context.Context, action *parlorv1.PlayAction) (version int32, err error) {
	if c.heard == nil {
		c.heard = c.history.newStream(c.transport)
	}
	// When a send fails, the next receive says why.
	if c.playing == nil {
		start := &parlorv1.WatchSessionRequest{Id: c.history.id, After: new(c.heard.cursor()), Follow: true}
		if c.playing, err = pick(c.chance, c.endpoints...).play(c.speaking(ctx), c.transport, start); err != nil {
			return 0, err
		}
	}
	_ = c.playing.Send(&parlorv1.PlayRequest{Kind: &parlorv1.PlayRequest_Act{Act: action}})
	for {
		response, err := c.playing.Recv()
		if err != nil {
			c.playing = nil
			c.heard.resumes++
			return 0, err
		}
		c.heard.take(response.Frame)
		if result := response.Result; result != nil {
			return result.Version, errorOf(result.Error)
		}
	}
}

// follow takes a stream to the end of the game, resuming whenever it breaks.
func (c *client) follow(ctx context.Context, s *stream) error {
	_, err := persist(ctx, func() error {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		receive, err := pick(c.chance, c.endpoints...).watch(ctx, c.transport, c.history.id, s.cursor())
		if err != nil {
			return err
		}
		if err = s.drain(receive); err != nil {
			s.resumes++
		}
		return err
	})
	return err
}

// awaitStepAfter returns once the session has gone beyond a version.
func (c *client) awaitStepAfter(ctx context.Context, version int32) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	_, err := persist(ctx, func() error {
		receive, err := pick(c.chance, c.endpoints...).watch(ctx, overGRPC, c.history.id, version)
		for frame := new(parlorv1.Frame); err == nil && len(frame.Steps) == 0; {
			frame, err = receive()
		}
		return err
	})
	return err
}

// readBack completes the history with what is stored.
func (c *client) readBack(ctx context.Context) error {
	h := c.history
	_, err := persist(ctx, func() error {
		response, err := c.api().GetSession(ctx, &parlorv1.GetSessionRequest{Id: h.id})
		h.session, h.log = response.GetSession(), nil
		for request := (&parlorv1.ListStepsRequest{Id: h.id, PageSize: 1000}); err == nil; {
			var page *parlorv1.ListStepsResponse
			page, err = c.api().ListSteps(ctx, request)
			h.log = append(h.log, page.GetSteps()...)
			if request.PageToken = page.GetNextPageToken(); request.PageToken == "" {
				break
			}
		}
		return err
	})
	if status.Code(err) == codes.NotFound {
		return nil // for the checkers to report
	}
	return err
}
