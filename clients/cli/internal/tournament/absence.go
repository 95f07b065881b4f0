package tournament

import (
	"context"
	"strconv"
	"strings"

	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// absentees returns the players for whose sake a session was abandoned. Whoever declines is
// one, so that nobody can choose their opponents. That may be a player who had joined, and
// then the other is not to blame.
func absentees(ctx context.Context, client *goclient.Client, session *parlorv1.Session) (players []string, _ error) {
	last, err := client.ListSteps(ctx, &parlorv1.ListStepsRequest{Id: session.GetId(), After: session.GetVersion() - 1})
	for _, step := range last.GetSteps() {
		for _, seat := range session.GetSeats() {
			if id := seat.GetPlayerId(); id != "" && (step.GetSeat() == seat.GetNumber() || step.GetSeat() == 0 && !seat.GetReady()) {
				players = append(players, id)
			}
		}
	}
	return players, err
}

// Missed returns, for each player who was left out, how many games of the schedule they have
// not played. It takes all of a tournament's sessions, newest first. The standings cannot
// tell: they count the invitations that lapsed, and an absent player gets no more of them.
func Missed(ctx context.Context, client *goclient.Client, sessions []*parlorv1.Session) (map[string]int, error) {
	var rounds, seats int
	leftOut, fixtures, begun := map[string]bool{}, map[string]bool{}, map[entrant]int{}
	for _, session := range sessions {
		id := session.GetLabels()[fixtureKey]
		number, _, _ := strings.Cut(id, "-")
		round, err := strconv.Atoi(number)
		if err != nil || fixtures[id] {
			continue // it is no fixture, or one that was offered again
		}
		fixtures[id], rounds, seats = true, max(rounds, round), len(session.GetSeats())
		games := 1
		if abandoned(session) {
			players, err := absentees(ctx, client, session)
			if err != nil {
				return nil, err
			}
			for _, player := range players {
				leftOut[player] = true
			}
			games = 0
		}
		for _, seat := range session.GetSeats() {
			begun[entrant{player: seat.GetPlayerId(), bot: seat.GetBot()}] += games
		}
	}
	scheduled := rounds
	if seats > 1 {
		scheduled *= len(begun) - 1
	}
	missed := map[string]int{}
	for player := range leftOut {
		missed[player] = scheduled - begun[entrant{player: player}]
	}
	return missed, nil
}
