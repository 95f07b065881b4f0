// Package table seats the user at a session: it follows the session's stream, shows each
// position, and carries out what is typed.
package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"google.golang.org/grpc"

	"github.com/parlor-games/parlor/clients/cli/internal/draw"
	"github.com/parlor-games/parlor/clients/cli/internal/games"
	"github.com/parlor-games/parlor/clients/cli/internal/ordinal"
	"github.com/parlor-games/parlor/clients/cli/internal/remote"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
	"github.com/parlor-games/parlor/clients/cli/internal/terminal"
	"github.com/parlor-games/parlor/clients/cli/internal/wallet"
	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// table is one session at this screen, for the seats of its ticket or, without any, for a spectator.
type table struct {
	room
	ticket wallet.Ticket
	game   games.Game
	// Without a game's own help, the server's rules and syntax take its place.
	rules, syntax string
	private       bool // whether people at this screen must not see each other's view

	session *parlorv1.Session // as the server sent it
	board   *parlorv1.Board   // that goes with the session
	present []int32           // the seats that are connected; nil until the stream has said
	rating  string            // the player's, after a ranked game
	told    int32             // the last step that was told
	awaited int32             // the version that must be seen before the next line is read
	askedAt int32             // the version that a script's next line answers; 0 if none is asked for
	movedAt time.Time         // when the last move was seen
	shownAt time.Time         // when the position, or the cover, was first shown
	seat    int32             // whose turn it is at this screen, or was last
	covered bool              // whether the screen waits to be passed to that seat

	confirming bool   // whether the next line says if the game is to be given up for a new one
	wayBack    string // the command that leads a player of the previous game to this one

	stream stream
	redraw <-chan time.Time

	leaving bool   // whether to get up once the awaited version has been shown
	done    bool   // whether to get up from the table
	next    *table // the table to go on to
}

// room is what stays the same from one game to the next.
type room struct {
	term    *terminal.Terminal
	server  *remote.Server
	console terminal.Console
	screen  *terminal.Screen // the console if it is a screen, or else nil
	follow  bool             // whether a spectator goes on to the next game
}

// Play plays the seats of some tokens in a session and its rematches, until the user has had
// enough. Without tokens it watches the session.
func Play(ctx context.Context, term *terminal.Terminal, server *remote.Server, session *parlorv1.Session, tokens map[int32]string) error {
	return sit(ctx, newTable(room{term: term, server: server}, session, tokens))
}

// Watch shows a session to a spectator and, if follow is set, its rematches too.
func Watch(ctx context.Context, term *terminal.Terminal, server *remote.Server, session *parlorv1.Session, follow bool) error {
	return sit(ctx, newTable(room{term: term, server: server, follow: follow}, session, nil))
}

func newTable(r room, session *parlorv1.Session, tokens map[int32]string) *table {
	return &table{
		room: r, game: games.Of(session.GetGame()), session: session, told: session.GetVersion(),
		ticket: wallet.Ticket{Endpoint: r.server.Endpoint, ID: session.GetId(), Tokens: tokens},
	}
}

func sit(ctx context.Context, t *table) error {
	err := t.term.Converse(ctx, func(ctx context.Context, console terminal.Console) error {
		t.console = console
		t.screen, _ = console.(*terminal.Screen)
		t.server.Screen = t.screen
		for {
			if err := t.run(ctx); err != nil || t.next == nil {
				return err
			}
			t = t.next
		}
	})
	if !t.over() && len(t.ticket.Tokens) > 0 {
		resume := []string{"resume", t.ticket.ID}
		if t.server.ConfigDir != os.Getenv("PARLOR_CONFIG_DIR") {
			resume = append(resume, "--config-dir", t.server.ConfigDir)
		}
		t.term.Remark("Your seat is kept. To go on:\n  " + t.server.Endpoint.Command(resume...))
	}
	return err
}

func (t *table) run(ctx context.Context) error {
	if t.screen != nil {
		t.screen.Forget()
		defer drawLast(t)
	}
	t.save()
	t.seat = ordinal.At(t.ticket.Seats(), 1)
	if err := t.learnGame(ctx); err != nil {
		return err
	}
	t.listen(ctx)
	defer func() { t.stream.stop() }()
	if err := t.take(ctx, &parlorv1.Frame{Session: t.session}, true); err != nil {
		return err
	}

	for !t.done && (!t.leaving || t.told < t.awaited) {
		var lines <-chan terminal.Entry
		if t.wantsLine() {
			lines = t.console.Lines()
			if t.screen == nil {
				t.askedAt = cmp.Or(t.askedAt, t.told)
			}
		}
		var err error
		select {
		case <-ctx.Done():
			err = ctx.Err()
		case <-t.redraw:
			show(t)
		case got := <-t.stream.frames:
			if err = got.err; err == nil {
				t.server.Reached()
				err = t.take(ctx, got.frame, false)
			}
		case line, ok := <-lines:
			if t.done = !ok; ok {
				err = obey(ctx, t, line)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// learnGame asks the server what it takes to present the game.
func (t *table) learnGame(ctx context.Context) error {
	offer, err := t.server.Game(ctx, t.session.GetGame())
	if err != nil && !errors.Is(err, remote.ErrNoGame) { // a session can outlast its game's place in the catalog
		return err
	}
	t.game.Title = style.Scrub(cmp.Or(offer.GetTitle(), t.session.GetGame()))
	t.private = len(t.ticket.Tokens) > 1 && !offer.GetPerfectInformation() && !t.game.SameForAll
	if t.game.Moves != nil || len(t.ticket.Tokens) == 0 {
		return nil
	}
	text, err := t.server.GetText(ctx, &parlorv1.GetTextRequest{Id: t.ticket.ID})
	t.rules, t.syntax = style.Scrub(text.GetRules()), style.Sentence(style.Scrub(text.GetSyntax()))
	return err
}

// listen opens the stream anew, for the present seat and from the last step told.
func (t *table) listen(ctx context.Context) {
	request := &parlorv1.WatchSessionRequest{Id: t.ticket.ID, After: new(t.told), Follow: true, Board: true, Story: !t.term.JSON}
	t.stream.open(ctx, t.server.Client, request, t.token())
}

// take shows what is new in a frame.
func (t *table) take(ctx context.Context, frame *parlorv1.Frame, first bool) (err error) {
	session, steps := frame.GetSession(), frame.GetSteps()
	// The first frame for a seat that took over has no step, but has that seat's board.
	takenOver := session.GetYou() != t.session.GetYou()
	cameOrWent := !first && t.session.GetPresence() && (t.present == nil || !slices.Equal(t.present, frame.GetPresent()))
	if cameOrWent {
		t.present = append([]int32{}, frame.GetPresent()...)
	}
	if session.GetVersion() < t.told || len(steps) == 0 && !first && !takenOver {
		if cameOrWent {
			return showPresence(t)
		}
		return nil
	}

	wasOver := t.over()
	t.session, t.told = session, session.GetVersion()
	if you := session.GetYou(); len(t.ticket.Tokens) == 1 && you != 0 && you != t.seat { // matching has shuffled the seats
		t.ticket.Tokens, t.seat = map[int32]string{you: t.ticket.FirstToken()}, you
		t.save()
	}
	if t.term.JSON && (len(steps) > 0 || first || t.private) {
		if err := terminal.PrintJSON(t.term.Stdout, "", &parlorv1.Frame{Steps: steps, Session: session, Present: t.present}); err != nil {
			return err
		}
	}
	if !wasOver && len(steps) > 0 {
		t.witness(steps)
	}
	if t.board = frame.GetBoard(); t.board == nil { // the frame is not the stream's, or the board too large for it
		request := &parlorv1.GetBoardRequest{Id: t.ticket.ID, Version: new(t.told)}
		if t.board, err = t.server.GetBoard(ctx, request, goclient.Token(t.ticket.Tokens[session.GetYou()])); err != nil {
			return err
		}
	}

	t.changeSeat(ctx, first)
	if !t.covered {
		tell(t, steps)
	} else if err := retell(ctx, t, ""); err != nil {
		return err
	}
	t.confirming = t.confirming && !t.over()
	t.done = t.done || t.over() && (!mayHaveRematch(session) || slices.ContainsFunc(steps, declinesRematch))
	t.learnRating(ctx)
	showAnew(t)
	if t.over() && len(t.ticket.Tokens) == 0 {
		return t.watchNext(ctx)
	}
	return nil
}

// learnRating asks for the player's rating once a ranked game is over. The result stands
// without it, so a failure is silent.
func (t *table) learnRating(ctx context.Context) {
	player, labels := ordinal.At(t.session.GetSeats(), t.seat).GetPlayerId(), t.session.GetLabels()
	if !t.over() || !t.session.GetRanked() || player == "" || t.term.JSON {
		return
	}
	key := "tournament"
	if draw.IsMatched(t.session) {
		key = "pool"
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	request := &parlorv1.ListStandingsRequest{Game: t.session.GetGame(), Label: []string{key + ":" + labels[key]}, Ranked: true, PlayerId: player}
	standings, _ := t.server.ListStandings(ctx, request, t.token())
	if row := ordinal.At(standings.GetRows(), 1); row != nil && row.Rating != nil {
		t.rating = fmt.Sprintf("Your rating is %.0f ± %.0f after %s, and your rank is %d.", row.GetRating(), row.GetRatingMargin(), style.Count(row.GetGames(), "game"), row.GetRank())
	}
}

// mayHaveRematch is false for a ranked session, and for a match that found nobody.
func mayHaveRematch(session *parlorv1.Session) bool {
	return !session.GetRanked() && (!draw.IsMatched(session) || !slices.ContainsFunc(session.GetSeats(), draw.IsFree))
}

func declinesRematch(step *parlorv1.Step) bool {
	return slices.ContainsFunc(step.GetEvents(), func(event *parlorv1.Event) bool { return event.GetRestarted().GetDeclined() })
}

// changeSeat hands the screen to another of its people, when it is their turn.
func (t *table) changeSeat(ctx context.Context, first bool) {
	before, seats := t.seat, t.ticket.Seats()
	if i := slices.IndexFunc(seats, t.toAct); i >= 0 && !t.toAct(t.seat) {
		t.seat = seats[i]
		t.listen(ctx)
	}
	t.covered = t.private && t.screen != nil && !t.over() && (t.covered || first || t.seat != before)
}

// watchNext takes a spectator of a finished game to the next one, or away.
func (t *table) watchNext(ctx context.Context) error {
	id := t.session.GetNextSessionId()
	if !t.follow || id == "" {
		t.done = !t.follow
		return nil
	}
	next, err := t.server.Session(ctx, id, "")
	if err == nil {
		t.moveTo(next, nil)
	}
	return err
}

func (t *table) moveTo(session *parlorv1.Session, tokens map[int32]string) {
	t.done, t.next = true, newTable(t.room, session, tokens)
	if len(tokens) > 0 {
		t.next.wayBack = t.server.Endpoint.Command("resume", t.ticket.ID)
	}
}

// wantsLine reports whether to read on. A person may speak at any time; a script
// is read only when it is asked something, so that no line comes too early.
func (t *table) wantsLine() bool {
	if t.told < t.awaited || t.wrongEyes() {
		return false
	}
	return t.screen != nil || t.toAct(t.seat) || t.over() && len(t.ticket.Tokens) > 0
}

// wrongEyes reports whether the board is still that of another seat at this screen.
func (t *table) wrongEyes() bool { return len(t.ticket.Tokens) > 1 && t.session.GetYou() != t.seat }

func (t *table) toAct(seat int32) bool {
	return slices.Contains(t.session.GetToAct(), seat) && !ordinal.At(t.session.GetSeats(), seat).GetResigned()
}

// mayAct reports whether the seat at this screen is allowed to act out of turn.
func (t *table) mayAct() bool { return slices.Contains(t.session.GetMayAct(), t.seat) }

func (t *table) over() bool { return t.session.GetStatus() == parlorv1.Session_FINISHED }

func (t *table) token() grpc.CallOption { return goclient.Token(t.ticket.Tokens[t.seat]) }

// save keeps the ticket. The game can go on without, so a failure only warns.
func (t *table) save() {
	if err := t.server.Wallet.Keep(t.ticket, t.session); err != nil && len(t.ticket.Tokens) > 0 {
		t.console.Refuse(fmt.Errorf("your seat could not be saved, so it cannot be resumed: %w", err))
	}
}

// witness notes steps of a running game. The wallet keeps those that a player saw. A failure
// there is silent, since save has warned of it, and verify says how many steps it found.
func (t *table) witness(steps []*parlorv1.Step) {
	if len(t.ticket.Tokens) > 0 {
		_ = t.server.Wallet.Witness(t.ticket.ID, steps)
	}
	if t.over() {
		t.save()
	}
	if slices.ContainsFunc(steps, func(step *parlorv1.Step) bool { return step.GetSeat() != 0 }) {
		t.movedAt = time.Now()
	}
}
