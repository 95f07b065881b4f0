package blackjack

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/blackjack/internal/strategy"
	pb "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
)

// bestMoves gives the first move of best with a hand against each up card from
// two to ace: Hit, Stand, Double, sPlit or suRrender.
func bestMoves(t *testing.T, config, hand string) string {
	t.Helper()
	letters := map[pb.Action_Move]string{
		pb.Action_HIT: "H", pb.Action_STAND: "S", pb.Action_DOUBLE: "D", pb.Action_SPLIT: "P", pb.Action_SURRENDER: "R",
	}
	var row strings.Builder
	for _, up := range "23456789KA" {
		g := stacked(t, config, hand, string(up)+"7").play("DEAL")
		if up == 'A' {
			if move := g.botMove("best").GetMove(); move != pb.Action_DECLINE {
				t.Errorf("best plays %s with %s against an ace", move, hand)
			}
			g.play("DECLINE")
		}
		row.WriteString(letters[g.botMove("best").GetMove()])
	}
	return row.String()
}

func TestBestPlaysBasicStrategyForTheTable(t *testing.T) {
	for config, chart := range map[string]map[string]string{
		casino(): {
			"53": "HHHHHHHHHH", "54": "HDDDDHHHHH", "64": "DDDDDDDDHH", "65": "DDDDDDDDDH",
			"75": "HHSSSHHHHH", "T3": "SSSSSHHHHH", "T6": "SSSSSHHHHH", "T7": "SSSSSSSSSS",
			"A2": "HHHDDHHHHH", "A3": "HHHDDHHHHH", "A4": "HHDDDHHHHH", "A5": "HHDDDHHHHH",
			"A6": "HDDDDHHHHH", "A7": "SDDDDSSHHH", "A8": "SSSSSSSSSS",
			"22": "PPPPPPHHHH", "33": "PPPPPPHHHH", "44": "HHHPPHHHHH", "55": "DDDDDDDDHH", "66": "PPPPPHHHHH",
			"77": "PPPPPPHHHH", "88": "PPPPPPPPPP", "99": "PPPPPSPPSS", "TT": "SSSSSSSSSS", "AA": "PPPPPPPPPP",
			"T2": "HHHSSHHHHH", // unlike any other 12, it hits against a four
		},
		casino(`"dealerHitsSoft17": true`):  {"65": "DDDDDDDDDD", "A7": "DDDDDSSHHH", "A8": "SSSSDSSSSS"},
		casino(`"doubleAfterSplit": false`): {"22": "HHPPPPHHHH", "44": "HHHHHHHHHH", "66": "HPPPPHHHHH"},
		casino(`"surrender": true`):         {"T5": "SSSSSHHHRH", "T6": "SSSSSHHRRR", "88": "PPPPPPPPPP"},
		casino(`"dealerPeeks": false`):      {"65": "DDDDDDDDHH", "88": "PPPPPPPPHH", "AA": "PPPPPPPPPH"},
		casino(`"decks": 1`):                {"53": "HHHDDHHHHH", "77": "PPPPPPPHSH"},
	} {
		for hand, want := range chart {
			if testing.Short() && hand[0] == hand[1] {
				continue // splits are most of the work
			}
			if got := bestMoves(t, config, hand); got != want {
				t.Errorf("%s: best plays %s as %s, want %s", config, hand, got, want)
			}
		}
	}
}

func TestBotsAlwaysDealForTheSmallestBet(t *testing.T) {
	for _, bot := range strategy.Bots {
		for _, seed := range []string{"a", "b", "c", "d", "e", "f", "g", "h"} {
			if got := start(t, casino(), seed).botMove(bot.Name); got.GetMove() != pb.Action_DEAL || got.GetBet() != 2 {
				t.Errorf("%s plays {%v} between rounds", bot.Name, got)
			}
		}
	}
}

func TestCancelledBotsFail(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := start(t, simplified, "").match.Think(ctx, engines.BotSeat{Seat: player, Bot: "best"}); !errors.Is(err, context.Canceled) {
		t.Errorf("Think gives %v, want %v", err, context.Canceled)
	}
}
