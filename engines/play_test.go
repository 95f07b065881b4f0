package engines_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/memory"
	memoryv1 "github.com/parlor-games/parlor/proto/parlor/memory/v1"
)

// A server stores the match and the bots' notes between any two moves.
func TestBotsPlayTheSameWhenTheMatchIsStoredAfterEveryMove(t *testing.T) {
	setup, match := setUp(t, memory.Game, 2), start(t, memory.Game, 2)
	var moves []engines.Move
	if _, err := match.PlayOut(t.Context(), []string{"average", "best"}, func(m engines.Move) { moves = append(moves, m) }); err != nil {
		t.Fatal(err)
	}

	players := []engines.BotSeat{{Seat: 1, Bot: "average"}, {Seat: 2, Bot: "best"}}
	for i, move := range moves {
		player := &players[move.Seat-1]
		action, notes, err := match.Think(t.Context(), *player)
		if err != nil || !proto.Equal(action, move.Action) {
			t.Fatalf("move %d is {%v}, %v; want {%v}", i+1, action, err, move.Action)
		}
		player.Notes, player.Unread = notes, nil
		for j := range players {
			players[j].Unread = append(players[j].Unread, move.Effect.Events...)
		}
		if match, err = memory.Game.Resume(setup, snapshot(t, move.After)); err != nil {
			t.Fatal(err)
		}
	}
	if !match.Over() {
		t.Errorf("the match is not over after its %d moves", len(moves))
	}
}

func TestBotsAndHintsHearOnlyWhatTheirSeatMayKnow(t *testing.T) {
	for only, wantHeard := range map[engines.Seat]bool{engines.Spectator: true, 1: true, 2: false} {
		var history []engines.Event[proto.Message]
		for _, card := range []int32{20, 30} {
			turned := &memoryv1.Event{Kind: &memoryv1.Event_Turned{Turned: &memoryv1.Turned{Card: card, Face: 1}}}
			history = append(history, engines.Event[proto.Message]{Payload: turned, Only: only})
		}
		match := start(t, memory.Game, 2)
		action, _, thinkErr := match.Think(t.Context(), engines.BotSeat{Seat: 1, Bot: "best", Unread: history})
		hint, hintErr := match.Hint(t.Context(), 1, history)
		if err := errors.Join(thinkErr, hintErr); err != nil {
			t.Fatal(err)
		}
		for _, chosen := range []proto.Message{action, hint.Options[0].Action} {
			if heard := slices.Contains([]int32{20, 30}, chosen.(*memoryv1.Action).Card); heard != wantHeard {
				t.Errorf("with a pair shown only to seat %d, seat 1 chooses {%v}", only, chosen)
			}
		}
	}
}

func TestWhisperIsForItsSeatAloneUntilTheEnd(t *testing.T) {
	var effect engines.Effect[*memoryv1.Event]
	effect.Tell(&memoryv1.Event{})
	effect.Whisper(2, &memoryv1.Event{})
	for viewer, want := range map[engines.Viewer]bool{
		{Seat: 2}:                 true,
		{Seat: 1}:                 false,
		{Seat: engines.Spectator}: false,
		{Seat: 1, Over: true}:     true,
	} {
		if told, whispered := effect.Events[0].VisibleTo(viewer), effect.Events[1].VisibleTo(viewer); !told || whispered != want {
			t.Errorf("%+v hears what is told: %v; and what is whispered: %v", viewer, told, whispered)
		}
	}
}

func TestPlayOutNeedsAKnownBotForEachSeat(t *testing.T) {
	for want, bots := range map[string][]string{
		"cannot play a table of 2":  {"best"},
		`Memory has no bot "shark"`: {"best", "shark"},
	} {
		if _, err := start(t, memory.Game, 2).PlayOut(t.Context(), bots, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %s", bots, err, want)
		}
	}
}

func TestCancelledPlayOutReturnsTheMatchSoFar(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	match, err := start(t, memory.Game, 2).PlayOut(ctx, []string{"best", "best"}, func(engines.Move) { cancel() })
	if moves := snapshot(t, match).Moves; !errors.Is(err, context.Canceled) || moves != 1 {
		t.Errorf("got %v after %d moves, want it cancelled after 1", err, moves)
	}
}
