package cli

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/parlor-games/parlor/clients/cli/internal/ordinal"
	"github.com/parlor-games/parlor/clients/cli/internal/tournament"
	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/tests/kit/parlortest"
)

// organiser is a user with the API key.
type organiser struct {
	user
	client *goclient.Client
}

func newOrganiser(t *testing.T) organiser {
	server := startWithKey(t).GRPCAddr
	client, err := goclient.New(server, goclient.WithAPIKey(testKey))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close() })
	return organiser{newUser(t, server), client}
}

func tournamentArgs(line string) []string {
	return strings.Fields("tournament " + line + " " + keyFlag)
}

// enter has an agent play each player's first legal action, until the test ends.
func (o organiser) enter(players ...string) {
	var agents sync.WaitGroup
	o.t.Cleanup(agents.Wait)
	for _, id := range players {
		agents.Go(func() {
			err := o.client.RunAgent(o.t.Context(), nil, func(ctx context.Context, session *parlorv1.Session) (*parlorv1.Action, error) {
				legal, err := o.client.ListActions(ctx, &parlorv1.ListActionsRequest{Id: session.GetId()}, goclient.AsPlayer(id))
				return ordinal.At(legal.GetActions(), 1), err
			}, goclient.AsPlayer(id))
			if o.t.Context().Err() == nil {
				o.t.Errorf("%s stopped: %v", id, err)
			}
		})
	}
}

// sessions returns those of a tournament, oldest first.
func (o organiser) sessions(name string) []*parlorv1.Session {
	o.t.Helper()
	page, err := o.client.ListSessions(o.t.Context(), &parlorv1.ListSessionsRequest{Label: []string{"tournament:" + name}, PageSize: 1000})
	if err != nil {
		o.t.Fatal(err)
	}
	slices.Reverse(page.GetSessions())
	return page.GetSessions()
}

func TestARoundRobinIsBalancedAndGivesAPlayerOneGameAtATime(t *testing.T) {
	o := newOrganiser(t)
	o.enter("ann", "bob")
	contains(t, o.succeeds("", tournamentArgs("cup --game c4 --player ann --player bob --bot Random --games 4")...),
		"ann ", "bob ", "12 of 12 games played", "RATING")

	played, openings, last := map[string]bool{}, map[string]bool{}, map[string]*parlorv1.Session{}
	for _, s := range o.sessions("cup") {
		opening := s.GetConfig().GetConnectFour().GetOpening()
		played[drawSeats(s)+opening], openings[opening] = true, true
		if !s.GetRanked() || s.GetSeedChosen() || s.GetTurnLimit() == nil {
			t.Errorf("%v is not ranked, fresh and timed", s)
		}
		for _, seat := range s.GetSeats() {
			if before := last[seat.GetPlayerId()]; seat.GetBot() == "" && before != nil && lastChange(before).After(s.GetCreateTime().AsTime()) {
				t.Errorf("%s was invited to %s during %s", seat.GetName(), s.GetId(), before.GetId())
			}
			last[seat.GetPlayerId()] = s
		}
	}
	if len(played) != 12 || len(openings) != 2 {
		t.Errorf("the games were %v; want each of 3 pairings in both orders of seats, in 2 openings", played)
	}
}

func TestTheAddressOfTheStandingsIsNotPromisedWhereItIsGuessed(t *testing.T) {
	plan := tournament.Plan{Name: "cup 1", Game: &parlorv1.Game{Id: "memory"}}
	const path = "/standings?game=memory&label=tournament%3Acup+1&ranked=true"
	contains(t, whereStandingsAre("school:9090", plan), "http://school:8080"+path+"\n", "another web address")
	for _, server := range []string{"school:9091", "https://school:9090"} {
		contains(t, whereStandingsAre(server, plan), "web address followed by "+path)
	}
}

func TestARerunAddsOnlyWhatIsMissingAndRefusesOtherTerms(t *testing.T) {
	o := newOrganiser(t)
	const cup = "cup --game c4 --bot easy --bot random --games 2"
	twins := []*process{o.start(tournamentArgs(cup)...), o.start(tournamentArgs(cup)...)}
	for _, run := range twins {
		contains(t, run.wait(), "2 of 2 games played")
	}
	contains(t, o.succeeds("", tournamentArgs("cup --game connect-four --bot random --bot easy --games 2")...), "2 of 2 games played")
	contains(t, o.succeeds("", tournamentArgs(cup+" --games 4 --bot medium")...), "12 of 12 games played")
	for _, other := range []string{"--game battleship --bot best", "--turn-limit 1m", "--seed 1", `--settings {"rows":5}`} {
		o.fails(tournamentArgs("cup --game c4 --bot random --player ann "+other), "began with another")
	}
	if n := len(o.sessions("cup")); n != 12 {
		t.Errorf("there are %d sessions, want 12", n)
	}
}

func TestATournamentGoesOnWithoutWhoeverStaysAwayAndInvitesThemNextTime(t *testing.T) {
	o := newOrganiser(t)
	o.enter("bob")
	args := tournamentArgs("cup --game c4 --player ann --player bob --bot random --games 2")
	running := o.start(args...)

	// Bob's first game is with Ann, and he plays his others while she is away.
	for frame, err := range o.client.Feed(t.Context(), &parlorv1.WatchSessionsRequest{PlayerId: "bob"}) {
		if err != nil {
			t.Fatal(err)
		}
		if slices.ContainsFunc(frame.GetSessions(), func(s *parlorv1.Session) bool { return s.GetOutcome() != nil }) {
			break
		}
	}
	o.succeeds("", "decline", o.sessions("cup")[0].GetId(), o.tokenFlag("ann"))
	running.expect("4 of 6 games are not played, since ann did not come")
	o.fails(append(args, "--wait-limit=1s", "--player=cy"), "ann", "cy did not come")

	o.enter("ann")
	contains(t, o.succeeds("", args...), "6 of 6 games played")
}

func TestDealsAreSharedOnlyWithASeed(t *testing.T) {
	o := newOrganiser(t)
	for name, test := range map[string]struct {
		flags, opening string
		seeds          int
	}{"fresh": {"", "", 6}, "shared": {"--seed 1", "E5", 3}} {
		contains(t, o.succeeds("", tournamentArgs(name+" --game minesweeper --bot best --bot random --games 3 "+test.flags)...), "MEAN SCORE", "best (bot)", "random (bot)")
		seeds := map[string]bool{}
		for _, s := range o.sessions(name) {
			if seeds[s.GetSeed()] = true; s.GetConfig().GetMinesweeper().GetOpening() != test.opening {
				t.Errorf("%s: the config is %v; want the opening %q", name, s.GetConfig(), test.opening)
			}
		}
		if len(seeds) != test.seeds {
			t.Errorf("%s: there are %d seeds, want %d", name, len(seeds), test.seeds)
		}
	}
}

func TestADeclinedDealIsNotDealtAgainAndBlackjackCannotBeQuit(t *testing.T) {
	o := newOrganiser(t)
	args := tournamentArgs(`cup --game blackjack --player ann --games 1 --seed 1 --settings {"maxRounds":2}`)
	o.fails(append(args, "--wait-limit=1s"), "ann did not come")
	o.enter("ann")
	o.succeeds("", args...)
	sessions := o.sessions("cup")
	if len(sessions) != 2 || sessions[0].GetSeed() == sessions[1].GetSeed() || sessions[1].GetConfig().GetBlackjack().GetMinRounds() != 2 {
		t.Errorf("the sessions are %v; want two seeds, and at least 2 rounds", sessions)
	}
}

func TestBadTournamentsAreRefusedBeforeAnyGame(t *testing.T) {
	o := newOrganiser(t)
	for flags, cause := range map[string]string{
		"--bot easy --bot random":                            "give --game",
		"--game c4 --bot easy":                               "too few entrants",
		"--game c4 --player ann bob":                         "--player before each id",
		"--game c4 --bot easy --bot genius":                  `no bot "genius"`,
		"--game c4 --player ann --player ann":                "ann is entered twice",
		"--game c4 --bot easy --player zoë":                  "no player's id",
		"--game c4 --bot easy --players nowhere":             "nowhere",
		"--game c4 --bot easy --player ann --games 3":        "must be even",
		"--game c4 --bot easy --player ann --games 0":        "at least 1",
		"--game c4 --bot easy --player ann --games 200000":   "over the limit",
		"--game c4 --bot easy --player ann --turn-limit 0":   "--turn-limit",
		`--game c4 --bot easy --player a --settings {"x":1}`: "--settings",
	} {
		o.fails(tournamentArgs("cup "+flags), cause)
	}
	o.fails([]string{"tournament", "cup", "--game", "c4"}, "needs the server's API key")
	if sessions := o.sessions("cup"); len(sessions) > 0 {
		t.Errorf("sessions were created: %v", sessions)
	}
}

func TestEntrantsReadTheStandingsWithTheirTokenAndNamesStayText(t *testing.T) {
	o := newOrganiser(t)
	o.enter("=1+1")
	file := filepath.Join(t.TempDir(), "tokens.csv")
	output := o.succeeds("=1+1\n", tournamentArgs("cup --game minesweeper --players - --games 1 --tokens "+file)...)
	sheet, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	entrant := readCSV(t, string(sheet))[1]
	if entrant[0] != "'=1+1" || strings.Contains(output, entrant[1]) {
		t.Errorf("the sheet has %q, and the output is:\n%s", entrant, output)
	}
	rows := readCSV(t, o.succeeds("", "standings", "cup", "--csv", "--token", entrant[1]))
	if want := []string{"1", "'=1+1", "", "'=1+1", "1"}; len(rows) != 2 || !slices.Equal(rows[1][:5], want) {
		t.Errorf("the rows are %q; want one that starts with %q", rows, want)
	}
	contains(t, o.succeeds("", "standings", "cup", "--json", keyFlag), `"playerId":"=1+1"`)
	o.fails([]string{"standings", "cup"}, "you can see no game under tournament:cup")
}

func TestGuestsAreMatchedAndTheirResultsAddUp(t *testing.T) {
	server := parlortest.Start(t)
	home := newUser(t, server.GRPCAddr)
	match := func(name string) []string { return []string{"play", "c4", "--match", "--ranked", "--name", name} }
	gone, interrupt := home.startInterruptible(match("Cy")...)
	gone.expect("Waiting up to")
	interrupt()

	for range 2 {
		ann, bob := home.start(match("Ann")...), home.start(match("Bob")...)
		ann.say("1", "1", "1", "1")
		bob.say("2", "resign")
		contains(t, ann.wait(), "You won!")
		contains(t, bob.wait(), "You lost; Ann won")
	}
	rows := readCSV(t, home.succeeds("", "standings", "--game", "c4", "--ranked", "--csv"))
	if len(rows) != 3 || !slices.Equal(rows[1][3:6], []string{"Ann", "2", "2"}) {
		t.Errorf("the rows are %q; want Ann with two wins, and Bob", rows)
	}
	home.fails([]string{"play", "c4", "--ranked"}, "go with --match")
	home.fails([]string{"play", "minesweeper", "--match"}, "played alone")
}
