package enginetest

import (
	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
)

// checkPast replays a finished game, whose secrets have been shown. At every step, each
// viewer must get the view that it had then, with the secrets still hidden.
func (s Suite[C, S, A]) checkPast(t tester, c Case[C]) {
	var shown [][]proto.Message // by step and viewer
	game := s.playWatched(t, c, "past", func(sofar record) {
		var views []proto.Message
		for _, viewer := range sofar.viewers() {
			views = append(views, proto.Clone(sofar.before(len(sofar.moves)).View(viewer)))
		}
		shown = append(shown, views)
	})

	again := s.start(t, c, game.setup.Seed, engines.Table{})
	for i, move := range game.moves {
		move.After = replay(t, again.before(i), game, i)
		again.moves = append(again.moves, move)
	}
	random := engines.NewChance(c.Name).Stream("past")
	for step, views := range shown {
		then := again.before(step)
		ended, _ := then.CallOff().Settle()
		for _, viewer := range game.viewers() {
			ended.View(viewer) // the session may have ended early, and shown everything
			if got := then.View(viewer); !proto.Equal(got, views[viewer]) {
				t.Fatalf("after %d moves viewer %d was shown {%v}, but a replay shows {%v}", step, viewer, views[viewer], got)
			}
			if s.Disguise != nil && step < len(game.moves) && !again.moves[step].After.Over() {
				s.checkTwin(t, again, step, viewer, random)
			}
		}
	}
}
