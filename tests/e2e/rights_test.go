package e2e

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
)

// who is a kind of caller. Each call is about a new unlisted session, in which a player
// has seat 1, and seat 2 has a token of its own. On a server with a key, its label is
// host:$PLAYER.
type who string

const (
	byNobody      who = "nobody"
	bySeat        who = "a seat"
	byOtherSeat   who = "another session's seat"
	byPlayer      who = "a player"
	byOtherPlayer who = "another player"
	byGuest       who = "a guest"
	byKey         who = "the key"
	byKeyAsPlayer who = "the key as the player"
	byKeyAsOther  who = "the key as another player"
	// byKeyAndToken gets what byKeyAsPlayer does.
	byKeyAndToken who = "the key beside the player's token"
	// byRest stands for those of the above that a row does not name.
	byRest who = "the rest"

	// These are refused whatever they ask.
	byExpired    who = "an expired token"
	byForged     who = "a wrongly signed token"
	byUnsigned   who = "a token with alg: none"
	byHeaderOnly who = "x-parlor-player without the key"
	byWrongKey   who = "a wrong key"
)

// gets says what callers get: the reason for a refusal; or for an answer, as whom it
// shows a session, or "OK" if it shows none.
type gets map[who]string

const (
	needsKey, needsSeat, badToken = "API_KEY_INVALID", "TOKEN_MISSING", "TOKEN_INVALID"
	asSpectator, asSeat1, asSeat2 = "seat 0", "seat 1", "seat 2"
)

var (
	forEveryone   = gets{byRest: "OK"}
	forTheKey     = gets{byKey: "OK", byRest: needsKey}
	forCreators   = gets{byKey: "OK", byKeyAsPlayer: "OK", byKeyAsOther: "OK", byRest: needsKey}
	forPlayers    = gets{byPlayer: "OK", byOtherPlayer: "OK", byGuest: "OK"}
	forEachViewer = gets{byPlayer: asSeat1, byKeyAsPlayer: asSeat1, bySeat: asSeat2, byOtherSeat: badToken, byRest: asSpectator}
	forSeats      = gets{byPlayer: asSeat1, byKeyAsPlayer: asSeat1, bySeat: asSeat2, byOtherSeat: badToken, byRest: needsSeat}
	forOwnLists   = gets{byPlayer: asSeat1, byKeyAsPlayer: asSeat1, byKey: asSpectator, byRest: "OK"}
)

// right is one row of the table.
type right struct {
	rpc string
	// request is JSON, with a line for each message of a stream. $ID stands for the
	// session, and $PLAYER for its player.
	request string
	// state is the session's; by default it is running, and both seats are to act.
	state pb.Session_Status
	// want holds on a server with a key. The next two say what differs without one, and
	// with PlayersCreate.
	want, keyless, playersCreate gets
}

const aboutSession = `{"id": "$ID"}`

var rights = []right{
	{rpc: "ListGames", request: `{}`, want: forEveryone},
	{rpc: "GetBundle", request: `{}`, want: gets{byKey: "INVALID_REQUEST", byRest: needsKey}, keyless: gets{byRest: "INVALID_REQUEST"}},

	{
		rpc: "IssueToken", request: `{}`,
		want:    gets{byKey: "OK", byGuest: "OK", byRest: needsKey},
		keyless: gets{byNobody: "OK", bySeat: "OK", byOtherSeat: "OK"},
	},
	{rpc: "IssueToken", request: `{"playerId": "$PLAYER"}`, want: forTheKey},

	{
		rpc: "CreateSession", request: `{"game": "minesweeper"}`,
		want:          gets{byKey: asSeat1, byKeyAsPlayer: asSeat1, byKeyAsOther: asSeat1, byRest: needsKey},
		keyless:       gets{byRest: asSeat1},
		playersCreate: gets{byPlayer: asSeat1, byOtherPlayer: asSeat1, byGuest: asSeat1},
	},
	{
		rpc: "CreateSession", request: `{"game": "minesweeper", "seats": [{"playerId": "$PLAYER"}]}`,
		want:          gets{byKey: asSpectator, byKeyAsPlayer: asSeat1, byRest: needsKey},
		keyless:       gets{byPlayer: asSeat1},
		playersCreate: gets{byPlayer: asSeat1},
	},
	{rpc: "CreateSession", request: `{"game": "minesweeper", "labels": {"room": "red"}}`, want: gets{byKey: asSeat1, byRest: needsKey}},
	{rpc: "CreateSession", request: `{"game": "minesweeper", "ranked": true}`, want: gets{byKey: asSeat1, byRest: needsKey}},

	{rpc: "ListSessions", request: `{"pageSize": 1}`, want: forOwnLists},
	{rpc: "ListSessions", request: `{"playerId": "$PLAYER"}`, want: forOwnLists},
	{rpc: "WatchSessions", request: `{}`, want: forOwnLists},
	{rpc: "WatchSessions", request: `{"playerId": "$PLAYER"}`, want: forOwnLists},

	{rpc: "GetSession", request: aboutSession, want: forEachViewer},
	{rpc: "WatchSession", request: aboutSession, want: forEachViewer},
	{rpc: "WaitTurn", request: aboutSession, state: pb.Session_FINISHED, want: forEachViewer},
	{
		rpc: "Play", request: `{"start": {"id": "$ID"}}`,
		want: gets{byPlayer: asSeat1, byKeyAsPlayer: asSeat1, bySeat: asSeat2, byOtherSeat: badToken, byNobody: needsSeat, byKey: needsSeat, byRest: asSpectator},
	},
	{rpc: "ListSteps", request: aboutSession, want: gets{byOtherSeat: badToken, byRest: "OK"}},
	{rpc: "GetBoard", request: aboutSession, want: gets{byOtherSeat: badToken, byRest: "OK"}},
	{rpc: "GetText", request: aboutSession, want: gets{byOtherSeat: badToken, byRest: "OK"}},
	{rpc: "ListActions", request: aboutSession, want: gets{byPlayer: "OK", byKeyAsPlayer: "OK", bySeat: "OK", byOtherSeat: badToken, byRest: "no actions"}},
	{rpc: "GetHint", request: aboutSession, want: gets{byPlayer: "OK", byKeyAsPlayer: "OK", bySeat: "OK", byOtherSeat: badToken, byRest: needsSeat}},

	{
		rpc: "JoinSession", request: aboutSession, state: pb.Session_WAITING,
		want: gets{byPlayer: asSeat1, byKeyAsPlayer: asSeat1, byOtherSeat: badToken, byRest: "seat 3"},
	},
	{rpc: "Act", request: `{"id": "$ID", "action": ` + autoPlace + `}`, want: forSeats},
	{rpc: "Play", request: `{"start": {"id": "$ID"}}` + "\n" + `{"act": {"action": ` + autoPlace + `}}`, want: forSeats},
	{rpc: "BatchAct", request: `{"requests": [{"id": "$ID", "action": ` + autoPlace + `}]}`, want: gets{byPlayer: "OK", byKeyAsPlayer: "OK", bySeat: "OK", byOtherSeat: badToken, byRest: needsSeat}},
	{
		rpc: "BatchAct", request: `{"requests": [{"id": "$ID", "playerId": "$PLAYER", "action": ` + autoPlace + `}]}`,
		want: gets{byPlayer: "OK", byKeyAsPlayer: "OK", byKey: "OK", byRest: needsKey},
	},
	{rpc: "ResignSession", request: aboutSession, want: forSeats},
	{rpc: "RestartSession", request: aboutSession, state: pb.Session_FINISHED, want: forSeats},
	{rpc: "RestartSession", request: `{"id": "$ID", "decline": true}`, state: pb.Session_FINISHED, want: forSeats},
	{
		rpc: "AbortSession", request: aboutSession,
		want: gets{byKey: asSpectator, byPlayer: asSeat1, byKeyAsPlayer: asSeat1, bySeat: asSeat2, byOtherSeat: badToken, byRest: needsSeat},
	},
	{rpc: "GetSession", request: `{"id": "$ID", "version": 1, "seat": 1}`, want: gets{byKey: asSeat1, byPlayer: asSeat1, byKeyAsPlayer: asSeat1, byOtherSeat: badToken, byRest: "GAME_RUNNING"}},
	{rpc: "ReviewSession", request: aboutSession, want: gets{byPlayer: "OK", byKeyAsPlayer: "OK", bySeat: "OK", byOtherSeat: badToken, byRest: "GAME_RUNNING"}},
	{rpc: "ReviewSession", request: aboutSession, state: pb.Session_FINISHED, want: gets{byOtherSeat: badToken, byRest: "OK"}},
	{
		rpc: "ForkSession", request: aboutSession, state: pb.Session_FINISHED,
		want:          gets{byKey: asSeat1, byKeyAsPlayer: asSeat1, byKeyAsOther: asSeat1, byRest: needsKey},
		keyless:       gets{bySeat: asSeat2, byOtherSeat: badToken, byRest: asSeat1},
		playersCreate: gets{byPlayer: asSeat1, byOtherPlayer: asSeat1, byGuest: asSeat1},
	},
	{rpc: "DeleteSession", request: aboutSession, want: forTheKey},

	{
		rpc: "MatchSession", request: `{"game": "connect_four", "pool": "$PLAYER"}`,
		want: gets{byNobody: needsSeat, bySeat: needsSeat, byOtherSeat: needsSeat, byKey: needsSeat, byRest: asSeat1},
	},
	{rpc: "ListStandings", request: `{"game": "battleship", "label": ["pool:default"]}`, want: forEveryone},
	{
		rpc: "ListStandings", request: `{"game": "battleship", "label": ["host:$PLAYER"]}`,
		want:    gets{byKey: "OK", byPlayer: "OK", byKeyAsPlayer: "OK", byRest: needsKey},
		keyless: gets{byRest: needsKey},
	},

	{rpc: "SolveConnectFour", request: `{"moves": "121212"}`, want: forTheKey, keyless: forEveryone},
	{rpc: "DrawMemoryDiagram", request: `{"bot": "sharp", "cards": 10}`, want: forTheKey, keyless: forEveryone},

	{rpc: "GetObservation", request: aboutSession, want: gets{byPlayer: "OK", byKeyAsPlayer: "OK", bySeat: "OK", byOtherSeat: badToken, byRest: needsSeat}},
	{rpc: "GetSpec", request: `{"config": {"memory": {}}}`, want: forCreators, keyless: forEveryone, playersCreate: forPlayers},
	{rpc: "Run", request: `{"start": {"config": {"memory": {}}, "count": 1}}`, want: forCreators, keyless: forEveryone, playersCreate: forPlayers},
}

// wanted returns what a caller should get from a server.
func (r right) wanted(caller who, config service.Config) string {
	var differences gets
	switch keyless := config.APIKey == ""; {
	case caller == byExpired || caller == byForged || caller == byUnsigned:
		return badToken
	case caller == byKeyAndToken && keyless:
		return r.wanted(byPlayer, config)
	case caller == byKeyAndToken:
		return r.wanted(byKeyAsPlayer, config)
	case keyless && (caller == byKey || caller == byWrongKey):
		return r.wanted(byNobody, config) // it ignores any key
	case caller == byHeaderOnly || caller == byWrongKey, keyless && (caller == byKeyAsPlayer || caller == byKeyAsOther):
		return needsKey
	case keyless:
		differences = r.keyless
	case config.PlayersCreate:
		differences = r.playersCreate
	}
	return cmp.Or(differences[caller], differences[byRest], r.want[caller], r.want[byRest])
}

func TestEveryRPCHasARowOfRights(t *testing.T) {
	for name := range apiMethods() {
		if !slices.ContainsFunc(rights, func(r right) bool { return r.rpc == name }) {
			t.Errorf("nothing says who may call %s; add a row to rights", name)
		}
	}
}

func TestWhoMayDoWhat(t *testing.T) {
	methods := apiMethods()
	for name, config := range map[string]service.Config{
		"with a key":     {APIKey: rightsKey},
		"without a key":  {},
		"players create": {APIKey: rightsKey, PlayersCreate: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := start(t, withStore(":memory:"), func(c *service.Config) {
				c.APIKey, c.PlayersCreate, c.PlayerSecret = config.APIKey, config.PlayersCreate, rightsSecret
			})
			elsewhere := newScene(s, config, pb.Session_ACTIVE)
			for _, row := range rights {
				for caller := range elsewhere.headers(elsewhere) {
					scene := newScene(s, config, row.state)
					ctx := metadata.AppendToOutgoingContext(t.Context(), scene.headers(elsewhere)[caller]...)
					request := strings.NewReplacer("$ID", scene.id, "$PLAYER", scene.player).Replace(row.request)
					answer, err := callAny(ctx, s.Conn, methods[row.rpc], request)
					if got, want := summarize(answer, err), row.wanted(caller, config); got != want {
						t.Errorf("%s %s by %s: got %s (%v), want %s", row.rpc, row.request, caller, got, err, want)
					}
				}
			}
		})
	}
}

const rightsKey, rightsSecret = "the key", "a secret that is long enough for HS256"

// scene is the session that one call is about. Its players have no other.
type scene struct{ id, player, seatToken string }

func newScene(s *server, config service.Config, state pb.Session_Status) scene {
	c := scene{player: rand.Text()}
	request := parse[pb.CreateSessionRequest](twoAdmirals)
	if state == pb.Session_WAITING {
		request = parse[pb.CreateSessionRequest](`{"game": "memory", "seats": [{}, {}, {"open": true}]}`)
	}
	creator := byPlayer
	if config.APIKey != "" {
		request.Labels = map[string]string{"host": c.player}
		creator, request.Seats[0].PlayerId = byKey, c.player
	}
	ctx := metadata.AppendToOutgoingContext(s.t.Context(), c.headers(c)[creator]...)
	g := s.tableOf(must(s.CreateSession(ctx, request)))
	if state == pb.Session_FINISHED {
		must(g.resign(2))
	}
	c.id, c.seatToken = g.id, g.tokens[2]
	return c
}

// headers returns each caller's, as names and values.
func (c scene) headers(elsewhere scene) map[who][]string {
	bearer := func(token string) []string { return []string{"authorization", "Bearer " + token} }
	signed := func(id string, life time.Duration, method jwt.SigningMethod, key any) []string {
		return bearer(must(jwt.NewWithClaims(method, jwt.MapClaims{"sub": id, "exp": time.Now().Add(life).Unix()}).SignedString(key)))
	}
	hs256, secret, other := jwt.SigningMethodHS256, []byte(rightsSecret), "not-"+c.player
	return map[who][]string{
		byNobody:      nil,
		bySeat:        bearer(c.seatToken),
		byOtherSeat:   bearer(elsewhere.seatToken),
		byPlayer:      signed(c.player, time.Hour, hs256, secret),
		byOtherPlayer: signed(other, time.Hour, hs256, secret),
		byGuest:       signed("guest-"+c.player, time.Hour, hs256, secret),
		byKey:         {"x-api-key", rightsKey},
		byKeyAsPlayer: {"x-api-key", rightsKey, "x-parlor-player", c.player},
		byKeyAsOther:  {"x-api-key", rightsKey, "x-parlor-player", other},
		byKeyAndToken: append(signed(c.player, time.Hour, hs256, secret), "x-api-key", rightsKey),
		byExpired:     signed(c.player, -time.Minute, hs256, secret),
		byForged:      signed(c.player, time.Hour, hs256, []byte("another secret")),
		byUnsigned:    signed(c.player, time.Hour, jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType),
		byHeaderOnly:  {"x-parlor-player", c.player},
		byWrongKey:    {"x-api-key", "another key"},
	}
}

// apiMethods returns every RPC of the API by its name.
func apiMethods() map[string]protoreflect.MethodDescriptor {
	methods := make(map[string]protoreflect.MethodDescriptor)
	protoregistry.GlobalFiles.RangeFilesByPackage("parlor.v1", func(file protoreflect.FileDescriptor) bool {
		for i := range file.Services().Len() {
			of := file.Services().Get(i).Methods()
			for j := range of.Len() {
				methods[string(of.Get(j).Name())] = of.Get(j)
			}
		}
		return true
	})
	return methods
}

// callAny sends each line of request to an RPC of any kind, and returns the answer to the last.
func callAny(ctx context.Context, conn *grpc.ClientConn, method protoreflect.MethodDescriptor, request string) (answer proto.Message, err error) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	empty := func(of protoreflect.MessageDescriptor) proto.Message {
		return must(protoregistry.GlobalTypes.FindMessageByName(of.FullName())).New().Interface()
	}
	kind := &grpc.StreamDesc{ClientStreams: method.IsStreamingClient(), ServerStreams: method.IsStreamingServer()}
	stream := must(conn.NewStream(ctx, kind, fmt.Sprintf("/%s/%s", method.Parent().FullName(), method.Name())))
	for line := range strings.Lines(request) {
		message := empty(method.Input())
		if err := protojson.Unmarshal([]byte(line), message); err != nil {
			return nil, err
		}
		_ = stream.SendMsg(message) // if it fails, the receive says why
		answer = empty(method.Output())
		if err := stream.RecvMsg(answer); err != nil {
			return nil, err
		}
	}
	return answer, nil
}

// summarize puts an answer in the words of [gets]. A refusal inside it counts as the call's.
func summarize(answer proto.Message, err error) string {
	if err != nil {
		return reason(err)
	}
	var refused, viewer string
	_ = protorange.Range(answer.ProtoReflect(), func(path protopath.Values) error { // it fails only if this function does
		if message, ok := path.Index(-1).Value.Interface().(protoreflect.Message); ok {
			switch part := message.Interface().(type) {
			case *pb.Error:
				refused = part.Reason
			case *pb.ListActionsResponse:
				if len(part.Actions) == 0 {
					refused = "no actions"
				}
			case *pb.Session:
				viewer = cmp.Or(viewer, fmt.Sprint("seat ", part.You))
			}
		}
		return nil
	})
	return cmp.Or(refused, viewer, "OK")
}
