package e2e

import (
	"net/http"
	"strings"
	"testing"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/parlor-games/parlor/clients/goclient"
	blackjackv1 "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
	"github.com/parlor-games/parlor/tests/kit/testgames"
)

func badField(err error) string {
	for _, detail := range status.Convert(err).Details() {
		if bad, ok := detail.(*errdetails.BadRequest); ok {
			return bad.FieldViolations[0].Field
		}
	}
	return ""
}

func TestBadRequestIsRefusedByNameAndChangesNothing(t *testing.T) {
	g := start(t).create(`{"config": {"connectFour": {"opening": "111111"}}, "seats": [{}, {}]}`)
	before := g.get(1)
	const (
		create  = "POST /v1/sessions"
		invalid = "INVALID_REQUEST"
	)
	act, c4 := "POST "+g.path(":act"), `{"config": {"connectFour": {}}, `
	for _, c := range []struct {
		route, body         string
		code                int
		reason, field, says string
	}{
		{act, `{"action": {"connectFour": {"colum": 3}}}`, 400, invalid, "action.connectFour.colum", "valid here are column"},
		{act, `{"colum": 3}`, 400, invalid, "colum", "action, requestId"},
		{act, `{}`, 400, "INVALID_ACTION", "action", "connectFour"},
		{act, ``, 400, "INVALID_ACTION", "action", "connectFour"},
		{act, `{"action": {"connectFour": {}}}`, 400, "INVALID_ACTION", "action.connectFour.column", "7"},
		{act, `{"action": ` + drop("1") + `}`, 400, "COLUMN_FULL", "", "2, 3"},
		{act, `{"action": ` + dealBlackjack + `}`, 400, "INVALID_ACTION", "action", "Connect Four"},
		{act, `{"action": {"blackjack": {"move": "HITT"}}}`, 400, invalid, "action.blackjack.move", "DEAL, HIT"},
		{act, `{"action": ` + drop("2") + `, "ifVersion": 0}`, 409, "VERSION_MISMATCH", "", "version 1"},
		{act, `{"action": ` + drop("2") + `, "id": "other"}`, 400, invalid, "id", "path"},
		{act, `{"action": `, 400, invalid, "", "malformed JSON"},
		{act, `{"requestId": "` + strings.Repeat("x", 200) + `"}`, 400, invalid, "requestId", "128"},
		{act, `{"requestId": "` + strings.Repeat("x", 70_000) + `"}`, 400, "TOO_LARGE", "", "64 KiB"},
		{act + "?wait=true", `{"action": ` + drop("2") + `}`, 400, invalid, "wait", "body"},
		{"GET " + g.path(":watch?aftr=3"), "", 400, invalid, "aftr", "after, follow"},
		{"GET " + g.path(":watch?after=2"), "", 400, "OUT_OF_RANGE", "after", "version 1"},
		{"GET " + g.path(":wait?after=x"), "", 400, invalid, "after", "whole number"},
		{"GET " + g.path("/steps?after=-1"), "", 400, invalid, "after", "negative"},
		{"GET " + g.path("/steps?after=0&after=1"), "", 400, invalid, "after", "twice"},
		{"GET " + g.path("/steps?pageToken=x"), "", 400, invalid, "pageToken", "nextPageToken"},
		{"GET " + g.path("/hint?%ff=1"), "", 400, invalid, "?", "takes none"},
		{"GET " + g.path(""), "{}", 400, invalid, "", "no body"},
		{"GET " + g.path(":resign"), "", 405, "METHOD_NOT_ALLOWED", "", "POST"},
		{"POST " + g.path(""), "{}", 405, "METHOD_NOT_ALLOWED", "", "GET"},
		{"POST " + g.path(":move"), "{}", 404, "ROUTE_NOT_FOUND", "", "openapi.json"},
		{"POST " + g.path(":join"), `{"seat": 3}`, 400, invalid, "seat", "1 to 2"},
		{"POST " + g.path(":join"), `{}`, 400, "SEAT_TAKEN", "", "watch"},
		{"GET /v1/sessions/" + unknownID, "", 404, "SESSION_NOT_FOUND", "", ""},
		{"GET /v1/sessions/%00%ff", "", 404, "SESSION_NOT_FOUND", "", ""},
		{"GET /v1/sessions?game=chess", "", 400, invalid, "game", "connect_four"},
		{"GET /v1/sessions?status=9", "", 400, invalid, "status", "WAITING"},
		{"GET /v2/games", "", 404, "ROUTE_NOT_FOUND", "", "openapi.json"},
		{create, `{}`, 400, "INVALID_CONFIG", "config", "connectFour"},
		{create, `{"config": {"chess": {}}}`, 400, invalid, "config.chess", "blackjack"},
		{create, `{"config": {"connectFour": {"rows": 0}}}`, 400, "INVALID_CONFIG", "config.connectFour.rows", "16"},
		{create, c4 + `"hints": 7}`, 400, invalid, "hints", "ALLOWED, FORBIDDEN"},
		{create, c4 + `"seats": [{}]}`, 400, invalid, "seats", "2 seats"},
		{create, c4 + `"seats": [{}, {"bot": "hal"}]}`, 400, invalid, "seats[1].bot", "medium"},
		{create, c4 + `"seats": [{}, {"bot": "easy", "open": true}]}`, 400, invalid, "seats[1]", "open"},
		{create, c4 + `"seats": [{"name": "a\u202eb"}, {}]}`, 400, invalid, "seats[0].name", "control"},
		{create, c4 + `"seats": [{"name": "a\u001b[2J"}, {}]}`, 400, invalid, "seats[0].name", "control"},
		{create, c4 + `"seats": [{"name": "` + strings.Repeat("é", 65) + `"}, {}]}`, 400, invalid, "seats[0].name", "64"},
		{create, c4 + `"seats": [{}, {"open": true}], "seed": "x"}`, 400, invalid, "seed", "open seats"},
		{create, c4 + `"requestId": "1"}`, 400, invalid, "requestId", "UUID"},
		{create, c4 + `"turnLimit": 30}`, 400, invalid, "turnLimit", "unit"},
		{create, c4 + `"turnLimit": "-1s"}`, 400, invalid, "turnLimit", "30 days"},
		{create, c4 + `"onTimeout": "autoplay"}`, 400, invalid, "onTimeout", "turn limit"},
		{"POST /v1/connect-four:solve", `{"moves": "48"}`, 400, invalid, "moves", "7"},
		{"POST /v1/connect-four:solve", `{"moves": "1212121"}`, 400, "GAME_OVER", "moves", ""},
		{"POST /v1/connect-four:solve", `{"timeout": "61s"}`, 400, invalid, "timeout", "60 s"},
		{"POST /v1/memory:diagram", `{"bot": "best"}`, 400, invalid, "bot", "sharp"},
		{"POST /v1/memory:diagram", `{"bot": "sharp", "cards": 1000001}`, 400, invalid, "cards", "000"},
	} {
		got := g.rest(c.route, c.body, g.bearer(1))
		err := got.err()
		if got.code != c.code || reason(err) != c.reason || badField(err) != c.field || !strings.Contains(status.Convert(err).Message(), c.says) {
			t.Errorf("%s %.80s\n got %d %s\nwant %d %s about %q, saying %q", c.route, c.body, got.code, got.body, c.code, c.reason, c.field, c.says)
		}
		if values := goclient.Metadata(err); c.field != "" && (c.reason == invalid || c.reason == "INVALID_CONFIG") {
			wantEqual(t, "the field in the metadata", values["field"], c.field)
			wantEqual(t, c.field+" has a problem", values["problem"] != "", true)
		}
	}
	wantEqual(t, "the session", g.get(1), before)
}

func TestRefusalCarriesItsValuesOnEveryTransport(t *testing.T) {
	g := start(t).create(`{"config": {"connectFour": {"opening": "111111"}}, "seats": [{}, {}]}`)
	full := map[string]string{"column": "1", "open": "2,3,4,5,6,7"}
	request := &pb.ActRequest{Id: g.id, Text: "1"}
	wantEqual(t, "gRPC", goclient.Metadata(errOf(g.Act(g.as(1), request))), full)
	wantEqual(t, "REST", goclient.Metadata(g.rest("POST "+g.path(":act"), `{"text": "1"}`, g.bearer(1)).err()), full)

	wantEqual(t, "out of turn", goclient.Metadata(errOf(g.Act(g.as(2), request))), map[string]string{"toAct": "1"})
	stale := &pb.ActRequest{Id: g.id, Text: "2", IfVersion: new(int32(7))}
	wantEqual(t, "a wrong version", goclient.Metadata(errOf(g.Act(g.as(1), stale))), map[string]string{"version": "1", "ifVersion": "7"})
	waiting := g.create(`{"game": "connect_four", "seats": [{}, {"open": true}]}`)
	taken := g.rest("POST "+waiting.path(":join"), `{"seat": 1}`).err()
	wantEqual(t, "a taken seat", goclient.Metadata(taken), map[string]string{"seat": "1", "open": "2"})

	play := must(g.Play(g.as(1)))
	for _, message := range []string{`{"start": {"id": "` + g.id + `"}}`, `{"act": {"text": "1"}}`} {
		wantReason(t, play.Send(parse[pb.PlayRequest](message)), "OK")
	}
	var refused *pb.Error
	for refused == nil {
		refused = must(play.Recv()).GetResult().GetError()
	}
	wantEqual(t, "Play", refused.Metadata, full)
}

func TestProblemOfAFieldReadsWellAfterItsLabel(t *testing.T) {
	s := start(t, withGames(testgames.Auction))
	for config, want := range map[string]string{
		`"connectFour": {"rows": 3}`:                              "config.connectFour.rows must be from 4 to 16, not 3",
		`"connectFour": {"rows": 2.5}`:                            "config.connectFour.rows must be a whole number",
		`"connectFour": {"rows": 1e30}`:                           "config.connectFour.rows is out of range",
		`"memory": {"delays": {"reveal": "11s"}}`:                 "config.memory.delays.reveal must be from 0 to 10 seconds",
		`"memory": {"delays": {"reveal": "99999999999999s"}}`:     "config.memory.delays.reveal is out of range",
		`"memory": {"delays": {"reveal": "soon"}}`:                "config.memory.delays.reveal must be a length of time with its unit, such as 30s or 2m",
		`"battleship": {"turns": "x"}`:                            "config.battleship.turns must be one of again on hit, alternate",
		`"battleship": {"turns": "again on hit", "rows": 1}`:      "config.battleship.rows must be from 5 to 26, not 1",
		`"blackjack": {"decks": 2}`:                               "config.blackjack.decks is a setting of the casino rules only; leave it out, or choose those rules",
		`"minesweeper": {"columns": 9, "rows": 9}`:                "config.minesweeper.mines is needed for a custom board",
		`"custom": {"game": "auction", "value": {"rounds": "2"}}`: "config.custom.value.rounds must be a whole number",
	} {
		values := goclient.Metadata(s.rest("POST /v1/sessions", `{"config": {`+config+`}}`).err())
		wantEqual(t, config, values["field"]+" "+values["problem"], want)
	}
}

func TestTokensAreJudgedAlikeOverRESTAndGRPC(t *testing.T) {
	s := start(t)
	g, other := s.create(twoPeople), s.create(twoPeople)
	for header, want := range map[string]string{
		"":                          "TOKEN_MISSING",
		"Bearer":                    "TOKEN_INVALID",
		"Bearer wrong":              "TOKEN_INVALID",
		"Bearer " + other.tokens[1]: "TOKEN_INVALID",
		g.tokens[1]:                 "TOKEN_INVALID",
		"bearer  " + g.tokens[2]:    "NOT_YOUR_TURN",
	} {
		ctx, headers := t.Context(), []string(nil)
		if header != "" {
			ctx, headers = withHeader(ctx, "authorization", header), []string{"Authorization: " + header}
		}
		wantReason(t, errOf(s.Act(ctx, &pb.ActRequest{Id: g.id, Action: parse[pb.Action](drop("1"))})), want)
		wantReason(t, s.rest("POST "+g.path(":act"), `{"action": `+drop("1")+`}`, headers...).err(), want)
	}
	wantEqual(t, "a wrong token's status, even to read", s.rest("GET "+g.path(""), "", other.bearer(2)).code, http.StatusUnauthorized)
}

func TestGRPCRefusesWhatProtobufLetsThrough(t *testing.T) {
	g := start(t).create(`{"config": {"blackjack": {}}}`)
	action := &pb.Action{Game: &pb.Action_Blackjack{Blackjack: &blackjackv1.Action{Move: 99}}}
	wantEqual(t, "an unknown enum number", badField(errOf(g.Act(g.as(1), &pb.ActRequest{Id: g.id, Action: action}))), "action.blackjack.move")

	action = parse[pb.Action](dealBlackjack)
	action.GetBlackjack().ProtoReflect().SetUnknown(protowire.AppendVarint(protowire.AppendTag(nil, 77, protowire.VarintType), 1))
	wantEqual(t, "an unknown field", badField(errOf(g.Act(g.as(1), &pb.ActRequest{Id: g.id, Action: action}))), "action.blackjack")
	wantReason(t, errOf(g.Act(g.as(1), &pb.ActRequest{Id: g.id, RequestId: strings.Repeat("x", 1<<20)})), "TOO_LARGE")
}

func TestBadSettingsStopTheStartByName(t *testing.T) {
	taken := start(t)
	for says, spoil := range map[string]func(*service.Config){
		"cannot serve gRPC": func(c *service.Config) { c.GRPCAddr = taken.GRPCAddr },
		"postgres://":       func(c *service.Config) { c.Store = "mysql://user:hunter2@db/parlor" },
		"rate limit":        func(c *service.Config) { c.RateLimit = -1 },
		"CORS origin":       func(c *service.Config) { c.CORSOrigins = []string{"example.com"} },
		"trusted proxy":     func(c *service.Config) { c.TrustedProxies = []string{"nginx"} },
		"TLS needs both":    func(c *service.Config) { c.TLSCert = "cert.pem" },
		"TLS certificate":   func(c *service.Config) { c.TLSCert, c.TLSKey = "missing.pem", "missing.pem" },
	} {
		config := service.DefaultConfig()
		config.GRPCAddr, config.HTTPAddr, config.Store = "127.0.0.1:0", "127.0.0.1:0", t.TempDir()
		spoil(&config)
		_, err := service.Start(t.Context(), config)
		if err == nil || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want an error that says %q and no password", err, says)
		}
	}
}
