package tournament

import (
	"cmp"
	"crypto/hmac"
	"crypto/pbkdf2"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"

	"github.com/google/uuid"
	"google.golang.org/protobuf/proto"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// blackjackRounds is the length of a game of Blackjack whose settings give none.
const blackjackRounds = 20

// requests makes the request that creates each session. A request is the same in every
// run, so it creates only one session even if it is interrupted, or sent by two runs at
// once.
type requests struct {
	Plan
	secret []byte
	// terms stands for all that must not change while a tournament goes on.
	terms string
}

func newRequests(p Plan) (*requests, error) {
	// Entrants see values derived from the key, so a slow hash makes guessing the key from them costly.
	secret, err := pbkdf2.Key(sha256.New, p.Key, []byte("parlor tournament"), 100_000, sha256.Size)
	if err != nil {
		return nil, err
	}
	r := &requests{Plan: p, secret: secret}
	config, err := proto.MarshalOptions{Deterministic: true}.Marshal(p.Terms.GetConfig())
	terms := []any{"terms", p.Name, config, p.Terms.GetTurnLimit().AsDuration(), p.Seed}
	if bank := p.Terms.GetTimeBank(); bank != nil { // the labels of tournaments without one are stored, and must not change
		terms = append(terms, bank.AsDuration(), p.Terms.GetIncrement().AsDuration())
	}
	r.terms = fmt.Sprintf("%.8x", r.derive(terms...))
	return r, err
}

// derive returns bytes that depend on the parts, and that only the key's holder can work out.
func (r *requests) derive(parts ...any) [sha256.Size]byte {
	mac := hmac.New(sha256.New, r.secret)
	for _, part := range parts {
		fmt.Fprintf(mac, "%q", fmt.Sprint(part))
	}
	return [sha256.Size]byte(mac.Sum(nil))
}

// next returns the request for a fixture's next session.
func (r *requests) next(f *fixture) *parlorv1.CreateSessionRequest {
	request, id := proto.CloneOf(r.Terms), r.derive("request", r.Name, f.id, f.attempts)
	request.RequestId, request.Ranked = uuid.UUID(id[:16]).String(), true
	request.Labels = map[string]string{nameKey: r.Name, fixtureKey: f.id, termsKey: r.terms}
	for _, e := range f.seats {
		request.Seats = append(request.Seats, &parlorv1.SeatRequest{PlayerId: e.player, Name: r.Names[e.player], Invited: e.player != "", Bot: e.bot})
	}
	if r.Seed != "" {
		// A session reveals its seed as it ends, even if it was declined, so no entrant gets one
		// twice: not in another attempt, and not against another opponent.
		deal := f.id
		if r.alone() {
			deal = fmt.Sprint(f.round)
		}
		request.Seed = fmt.Sprintf("%x", r.derive("deal", r.Seed, deal, f.attempts))
	}
	r.makeFair(request.GetConfig(), f.round)
	return request
}

// makeFair fills in the settings that a game needs for its results to be compared. What the
// organiser has set stands.
func (r *requests) makeFair(config *parlorv1.Config, round int) {
	switch game := config.GetGame().(type) {
	case *parlorv1.Config_Blackjack:
		// The house has the edge, so an entrant who could quit at once would beat those who play.
		rules := game.Blackjack
		rules.MaxRounds = cmp.Or(rules.MaxRounds, rules.MinRounds, new(int32(blackjackRounds)))
		rules.MinRounds = cmp.Or(rules.MinRounds, rules.MaxRounds)

	case *parlorv1.Config_Minesweeper:
		// The mines are laid around the first cell, so one seed is one board only if that is fixed.
		if board := game.Minesweeper; r.Seed != "" && board.GetOpening() == "" {
			column, row := min(cmp.Or(board.GetColumns(), 9)/2, 25), cmp.Or(board.GetRows(), 9)/2
			board.Opening = new(fmt.Sprintf("%c%d", 'A'+column, row+1))
		}

	case *parlorv1.Config_ConnectFour:
		// Agents without chance would play one game over and over. A pairing plays each opening
		// of two moves from both sides. An opening has a digit for each move.
		board := game.ConnectFour
		if columns := int(cmp.Or(board.GetColumns(), 7)); 0 < columns && columns <= 9 && board.GetOpening() == "" {
			order := rand.New(rand.NewChaCha8(r.derive("openings", cmp.Or(r.Seed, r.Name)))).Perm(columns * columns)
			moves := order[round/2%len(order)]
			board.Opening = fmt.Sprintf("%d%d", moves/columns+1, moves%columns+1)
		}
	}
}
