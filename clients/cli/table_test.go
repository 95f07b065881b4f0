package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/parlor-games/parlor/tests/kit/parlortest"
)

func TestEachSeatShowsItsOwnClock(t *testing.T) {
	ann := newUser(t, parlortest.Start(t).GRPCAddr)
	player := ann.start(strings.Fields("play c4 --name Ann --name Bob --time-bank 1h --increment 24h --turn-limit 30m")...)
	player.expect(`Ann \w+ left of \w+ · Bob 1h0m0s\n`)
	player.say("4")
	player.expect(`Ann 2[45]h\w+ · Bob \w+ left of \w+\n`)
	player.input.Close()
	player.wait()
}

func TestBotsFillAMatchThatEndsWithPlacesAndARating(t *testing.T) {
	ann := newUser(t, parlortest.Start(t).GRPCAddr)
	output := ann.succeeds("resign\n", strings.Fields("play c4 --match --ranked --time-bank 1h --fill-bot easy --wait-limit 1s")...)
	contains(t, output, "Then easy takes the empty seats", "You lost; easy won", "Your rating is ", "after 1 game, and your rank is 2.")

	output = ann.succeeds("", strings.Fields("play memory --pairs 2 --match --seats 3 --fill-bot best --wait-limit 1s")...)
	contains(t, output, "best (", "best (") // a name has its seat only if another has the same

	output = ann.succeeds("resign\n", strings.Fields("play memory --pairs 2 --reveal 0 --second-card 0 --seats 3 --seed 1")...)
	contains(t, output, "  1.  ", "  3.  You")
}

func TestProgramsAreToldWhoIsPresent(t *testing.T) {
	server := parlortest.Start(t)
	host := newUser(t, server.GRPCAddr).start("play", "c4", "--open", "--presence", "--json")
	id := host.expect(`"id":"(\w+)"`)
	host.expect(`\{"present":\[1\]\}`)
	newUser(t, server.GRPCAddr).start("join", id)
	host.expect(`"present":\[1,2\]`)
}

func TestRefusedTermsNameTheirFlags(t *testing.T) {
	ann := newUser(t, parlortest.Start(t).GRPCAddr)
	for args, want := range map[string]string{
		"c4 --bot easy --bot easy --bot easy": "Connect Four has 2 seats",
		"memory --seats 2000000000":           "Memory has 1 to 6 seats",
		"memory --seats 1 --open --open":      "the other flags fill 2",
		"memory --match --seats 9":            "--seats must be from 2 to 6",
		"c4 --invite bob":                     "--invite needs",
		"c4 --bot nobody":                     "--bot is unknown",
		"c4 --increment 2s":                   "--increment needs",
		"c4 --time-bank 365d":                 "--time-bank must",
		"c4 --match --fill-bot nobody":        "--fill-bot ",
		"c4 --fill-bot easy":                  "go with --match",
	} {
		ann.fails(strings.Fields("play "+args), want)
	}
}

func TestTournamentWithABankBlamesOnlyTheAbsenteeAndSharesRanks(t *testing.T) {
	o := newOrganiser(t)
	o.enter("ann")
	o.enter("bob")
	args := "cup --game c4 --player ann --player bob --player cy --games 2 --parallel 4 --wait-limit 3s --time-bank 1h"
	o.fails(tournamentArgs(args), "cy did not come")
	for _, row := range readCSV(t, o.succeeds("", "standings", "cup", "--csv", keyFlag))[1:] {
		got, want := []string{row[0], row[8], row[13], row[14]}, []string{"1", "0", "1.50", "0"}
		if row[1] == "cy" {
			want = []string{"3", "4", "", "0"}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s has the rank, unplayed games, mean place and timeouts %q; want %q", row[1], got, want)
		}
	}
	o.fails(tournamentArgs(args+" --increment 1s"), "began with another")
}
