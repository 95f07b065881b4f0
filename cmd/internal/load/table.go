package load

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	connectfourv1 "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// table is two players, who play one game after another on the same connections.
// One goroutine plays both, which keeps the driver cheap.
type table struct {
	clients crowd
	// pair, unless nil, holds the seats, and playerTokens speak for it.
	pair         *pair
	playerTokens []string
	sending      func(id string, version int32)

	id      string
	game    *game
	players [2]*viewer
}

// withTable calls use with a table, and then hangs up.
func (s *server) withTable(path Path, use func(*table) error) error {
	return s.withClients(path, 2, 1, func(c crowd) error { return use(&table{clients: c}) })
}

func connectFourRequest(config *connectfourv1.Config, seats ...*parlorv1.SeatRequest) *parlorv1.CreateSessionRequest {
	return &parlorv1.CreateSessionRequest{
		Config:    &parlorv1.Config{Game: &parlorv1.Config_ConnectFour{ConnectFour: config}},
		Seats:     seats,
		RequestId: uuid.NewString(),
	}
}

func twoPeopleRequest() *parlorv1.CreateSessionRequest {
	return connectFourRequest(&connectfourv1.Config{}, &parlorv1.SeatRequest{Name: "Red"}, &parlorv1.SeatRequest{Name: "Yellow"})
}

// begin creates a session, and seats both players.
func (t *table) begin(ctx context.Context) error {
	request := twoPeopleRequest
	if t.pair != nil {
		request = t.pair.request
	}
	created, err := t.clients[0].create(ctx, request())
	if err != nil {
		return err
	}
	tokens := slices.Clone(t.playerTokens)
	for _, seat := range created.Tokens {
		tokens = append(tokens, seat.Token)
	}
	if len(tokens) != len(t.players) {
		return fmt.Errorf("a new session came with %d tokens", len(created.Tokens))
	}
	t.id, t.game = created.Session.GetId(), newGame()
	for i, c := range t.clients {
		if t.players[i], err = view(ctx, c, t.id, tokens[i], t.game); err != nil {
			return err
		}
	}
	return nil
}

// move plays a random move, and returns how long it took until the mover had its
// answer and the opponent had seen it.
func (t *table) move() (time.Duration, error) {
	d := t.game.dropAtRandom()
	mover, opponent := t.players[d.seat-1], t.players[2-d.seat]
	action := &parlorv1.Action{Game: &parlorv1.Action_ConnectFour{ConnectFour: &connectfourv1.Action{Column: d.column}}}
	requestID := uuid.NewString()
	if t.sending != nil {
		t.sending(t.id, t.game.version())
	}

	start := time.Now()
	if err := mover.send(action, requestID); err != nil {
		return 0, err
	}
	// The mover reads first: after a refusal, the opponent would wait for ever.
	if err := mover.catchUp(); err != nil {
		return 0, err
	}
	if err := opponent.catchUp(); err != nil {
		return 0, err
	}
	latency := time.Since(start)

	if t.game.over() {
		return latency, errors.Join(mover.finish(), opponent.finish())
	}
	return latency, nil
}
