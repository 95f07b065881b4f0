package load

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"

	"google.golang.org/grpc/metadata"

	connectfourv1 "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// keyed returns p with an API key, which players' ids and labels need. Its gRPC clients
// send the key when they create a session.
func (p Parlord) keyed() Parlord {
	p.key = rand.Text()
	p.Flags = append(slices.Clip(p.Flags), "--api-key", p.key)
	return p
}

func (c *grpcClient) withKey(ctx context.Context) context.Context {
	if c.key == "" {
		return ctx
	}
	return metadata.AppendToOutgoingContext(ctx, "x-api-key", c.key)
}

// pair is the number of two players, who play each other under a label of their own.
type pair int

func (p pair) player(seat int) string { return fmt.Sprintf("player-%d-%d", p, seat) }
func (p pair) label() string          { return fmt.Sprint("room:", p) }

func (p pair) request() *parlorv1.CreateSessionRequest {
	request := connectFourRequest(&connectfourv1.Config{},
		&parlorv1.SeatRequest{Name: "Red", PlayerId: p.player(1)}, &parlorv1.SeatRequest{Name: "Yellow", PlayerId: p.player(2)})
	request.Labels = map[string]string{"room": fmt.Sprint(p)}
	return request
}

// seat has the table's games played by a pair, with their own tokens.
func (t *table) seat(ctx context.Context, s *server, p pair) error {
	c, err := s.dial(Act)
	if err != nil {
		return err
	}
	defer c.close()
	t.pair = &p
	for seat := 1; seat <= len(t.players); seat++ {
		issued, err := parlorv1.NewPlayerServiceClient(c.conn).IssueToken(c.withKey(ctx), &parlorv1.IssueTokenRequest{PlayerId: p.player(seat)})
		if err != nil {
			return err
		}
		t.playerTokens = append(t.playerTokens, issued.Token)
	}
	return nil
}
