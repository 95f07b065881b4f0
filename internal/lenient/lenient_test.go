package lenient

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
)

func TestInputAsPeopleTypeItMeansWhatTheyMeant(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`{"seed": "é"}`)
	if err != nil {
		t.Fatal(err)
	}
	for typed, meant := range map[string]string{
		"":                                 `{}`,
		" \r\n":                            `{}`,
		"\ufeff{\r\n\"listed\": true}\r\n": `{"listed": true}`,
		utf16:                              `{"seed": "é"}`,
		`{"hints": " allowed ", "on_timeout": "2", "config": null}`:                   `{"hints": "ALLOWED", "onTimeout": "AUTOPLAY"}`,
		`{"listed": "True", "seed": 42, "turnLimit": "2m"}`:                           `{"listed": true, "seed": "42", "turnLimit": "120s"}`,
		`{"config": {"connect_four": {"rows": " 5", "columns": 8.0, "opening": 44}}}`: `{"config": {"connectFour": {"rows": 5, "columns": 8, "opening": "44"}}}`,
		`{"config": {"memory": {"minds": {"<m>": {"add": {"max": "+1.5"}}}}}}`:        `{"config": {"memory": {"minds": {"<m>": {"add": {"max": 1.5}}}}}}`,
		`{"turnLimit": "1d"}`:                                    `{"turnLimit": "86400s"}`,
		`{"turnLimit": "1D 12h"}`:                                `{"turnLimit": "129600s"}`,
		`{"turnLimit": "0.1 days"}`:                              `{"turnLimit": "8640s"}`,
		`{"seed": "\ud83d\uDE00 \\ud83d “x”", "listed": "true"}`: `{"seed": "😀 \\ud83d “x”", "listed": true}`,
		`{"seats": [{"name": " Ann ", "open": "false"}]}`:        `{"seats": [{"name": " Ann "}]}`,
	} {
		got, want := new(pb.CreateSessionRequest), new(pb.CreateSessionRequest)
		if err := errors.Join(Unmarshal([]byte(typed), got), protojson.Unmarshal([]byte(meant), want)); err != nil || !proto.Equal(got, want) {
			t.Errorf("%q reads as {%v}, %v; want %s", typed, got, err, meant)
		}
	}
}

func TestWhatIsRefusedIsNamed(t *testing.T) {
	for typed, says := range map[string]string{
		`{'seed': 1}`:                        "malformed JSON at byte 2",
		`{“seed”: 1}`:                        `byte 2: unexpected character U+201C '“'; JSON needs straight quotes`,
		`{"seed": "x”}`:                      "straight quotes",
		"{\u00a0}":                           "unexpected character U+00A0",
		`{"seats": [{"name": "Ann\ud83d"}]}`: `seats[0].name: \ud83d is half of a character`,
		`{"seed": "\uDE00\ud83d"}`:           `seed: \uDE00 is half of a character`,
		`{"config": {"memory": {"minds": {"\ud83d": {}}}}}`:    `\ud83d is half of a character`,
		`{"turnLimit": "999999999d"}`:                          "turnLimit: must be a duration",
		`{"turnLimit": "1d2"}`:                                 "turnLimit: must be a duration",
		`{} {}`:                                                "malformed JSON",
		"{\"seed\": \"\xff\"}":                                 "not UTF-8",
		`[]`:                                                   "expected a JSON object",
		`{"Seed": "x"}`:                                        "Seed: there is no such field; valid here are config, seats, seed",
		`{"seed": "x", "seed": "y"}`:                           "seed: is given twice",
		`{"requestId": "x", "request_id": "y"}`:                "request_id: cannot be given together with requestId",
		`{"config": {"memory": {}, "blackjack": {}}}`:          "config.blackjack: cannot be given together with memory",
		`{"config": "memory"}`:                                 "config: expected a JSON object",
		`{"seats": {}}`:                                        "seats: must be a list",
		`{"seats": [{}, null]}`:                                "seats[1]: expected a JSON object",
		`{"seats": [{"open": 1}]}`:                             "seats[0].open: must be true or false",
		`{"hints": "yes"}`:                                     "hints: must be one of ALLOWED, FORBIDDEN",
		`{"config": {"blackjack": {"rules": 9}}}`:              "config.blackjack.rules: must be one of SIMPLIFIED",
		`{"config": {"memory": {"pairs": 1.5}}}`:               "config.memory.pairs: must be a whole number",
		`{"config": {"memory": {"pairs": 3000000000}}}`:        "config.memory.pairs: must be a whole number",
		`{"config": {"memory": {"minds": {"m": {"ad": {}}}}}}`: "config.memory.minds.m.ad: there is no such field",
	} {
		if err := Unmarshal([]byte(typed), new(pb.CreateSessionRequest)); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%q: got %v, want an error that says %q", typed, err, says)
		}
	}
}

func FuzzUnmarshal(f *testing.F) {
	f.Add(`{"config": {"memory": {"pairs": "4", "minds": {"m": {}}}}, "seats": [{"open": "true"}], "hints": "allowed", "turnLimit": "1m"}`)
	f.Fuzz(func(t *testing.T, typed string) {
		err := Unmarshal([]byte(typed), new(pb.CreateSessionRequest))
		if bad, ok := errors.AsType[*Error](err); err != nil && (!ok || strings.ToValidUTF8(bad.Error(), "") != bad.Error()) {
			t.Fatalf("%q gives the error %#v, which cannot be sent", typed, err)
		}
	})
}
