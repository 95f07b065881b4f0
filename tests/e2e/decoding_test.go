package e2e

import (
	"bytes"
	stdgzip "compress/gzip"
	"encoding/base64"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding/gzip"
	"google.golang.org/protobuf/encoding/protowire"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
)

func nestedLists(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

func customOf(value string) string { return `{"custom": {"value": {"a": ` + value + `}}}` }

func wantRefusal(t *testing.T, what string, err error, wantReason, wantText string) {
	t.Helper()
	if reason(err) != wantReason || !strings.Contains(err.Error(), wantText) {
		t.Errorf("%s: got %.200v, want %s with %q", what, err, wantReason, wantText)
	}
}

func TestDeepOrWideRequestIsRefusedOnEveryTransport(t *testing.T) {
	g := start(t, inMemory).create(twoPeople)
	for problem, value := range map[string]string{
		"nested more than 64 deep": customOf(nestedLists(100)),
		"more than 4096 values":    customOf("[" + strings.Repeat("null,", 5000) + "null]"),
	} {
		act := `{"id": "` + g.id + `", "action": ` + value + `}`
		// In UTF-16, one byte of this character is that of a quote.
		utf16 := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`{"text": "•", "action": ` + strings.ReplaceAll(value, "null", "0") + `}`))
		for what, body := range map[string]string{"REST": act, "REST in UTF-16": utf16} {
			wantRefusal(t, what, g.rest("POST "+g.path(":act"), body).err(), "TOO_LARGE", problem)
		}
		wantRefusal(t, "gRPC", errOf(g.Act(t.Context(), parse[pb.ActRequest](act))), "TOO_LARGE", problem)
		wantRefusal(t, "gzip", errOf(g.Act(t.Context(), parse[pb.ActRequest](act), grpc.UseCompressor(gzip.Name))), "TOO_LARGE", problem)
		wantRefusal(t, "training", errOf(train(t.Context(), g.Conn, `{"count": 1, "config": `+value+`}`)), "TOO_LARGE", problem)

		batch := `{"requests": [` + strings.Join(slices.Repeat([]string{act}, 16), ",") + `]}`
		ofBatch := strings.Replace(problem, "4096", "65536", 1)
		wantRefusal(t, "a batch", errOf(g.BatchAct(t.Context(), parse[pb.BatchActRequest](batch))), "TOO_LARGE", ofBatch)
		wantRefusal(t, "a batch over REST", g.rest("POST /v1/sessions:batchAct", batch).err(), "TOO_LARGE", ofBatch)

		play := must(g.Play(g.as(1)))
		ask := func(request string) *pb.PlayResult {
			return must(must(play, play.Send(parse[pb.PlayRequest](request))).Recv()).Result
		}
		ask(`{"start": {"id": "` + g.id + `"}}`)
		for range 2 { // the stream stays open
			if got := ask(`{"act": {"action": ` + value + `}}`).Error; got.Reason != "TOO_LARGE" || !strings.Contains(got.Message, problem) {
				t.Errorf("Play: got %v, want %q", got, problem)
			}
		}
	}
}

func TestValueAsDeepAsAGameAllowsIsDecoded(t *testing.T) {
	g := start(t, inMemory).create(twoPeople)
	batch := `{"requests": [{"id": "` + g.id + `", "action": ` + customOf(strings.Repeat(`{"a":`, 32)+`"`+strings.Repeat(`[\"`, 100)+`"`+strings.Repeat("}", 32)) + `}]}`
	wantReason(t, errOf(g.BatchAct(g.as(1), parse[pb.BatchActRequest](batch))), "OK")
	wantReason(t, g.rest("POST /v1/sessions:batchAct", batch, g.bearer(1)).err(), "OK")
}

func TestCostlyInputIsRefusedBeforeItTakesMemory(t *testing.T) {
	s := start(t, inMemory)
	deepAct, escapes := `{"action": `+customOf(nestedLists(9000))+`}`, `{"wait": "true", "text": "\u0041`+strings.Repeat(`\n`, 30_000)+`"}`
	for what, call := range map[string]func() error{
		"nesting": func() error { return s.rest("POST /v1/sessions/x:act", deepAct).err() },
		"escapes": func() error { return s.rest("POST /v1/sessions/x:act", escapes).err() },
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := call()
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; err == nil || used > 4<<20 {
			t.Errorf("%s: got %.200v for %d KiB", what, err, used>>10)
		}
	}
}

func TestStrangersTokenIsNotDecoded(t *testing.T) {
	s := start(t, inMemory)
	// Were its header decoded before its signature is checked, the refusal would blame the JSON.
	token := base64.RawURLEncoding.EncodeToString([]byte(strings.Repeat("[", 9000))) + ".e30.AAAA"
	wantRefusal(t, "a deep header", errOf(s.ListSessions(s.withToken(token), new(pb.ListSessionsRequest))), "TOKEN_INVALID", "is not signed")
}

func TestMalformedProtobufIsRefusedByName(t *testing.T) {
	s := start(t, inMemory)
	groups := slices.Concat(bytes.Repeat(protowire.AppendTag(nil, 15, protowire.StartGroupType), 9000), bytes.Repeat(protowire.AppendTag(nil, 15, protowire.EndGroupType), 9000))
	for what, data := range map[string][]byte{"nested groups": groups, "a cut-off field": {0x0a, 0x05, 'a'}, "text in Latin-1": {0x0a, 0x01, 0xe9}} {
		request := new(pb.GetSessionRequest)
		request.ProtoReflect().SetUnknown(data)
		wantRefusal(t, what, errOf(s.GetSession(t.Context(), request)), "INVALID_REQUEST", "not valid protobuf")
	}
}

func TestDecompressingALargeRequestIsPaidFor(t *testing.T) {
	for _, size := range []int{1 << 20, 8 << 20} {
		s := start(t, inMemory, func(c *service.Config) { c.RateLimit = 0.001 })
		if _, err := s.GetSession(t.Context(), &pb.GetSessionRequest{Id: strings.Repeat("a", size)}, grpc.UseCompressor(gzip.Name)); err == nil {
			t.Errorf("%d bytes were accepted", size)
		}
		// gRPC's own refusal may be sent before the charge, but ten calls are the whole burst.
		var err error
		for range 9 {
			err = s.rest("GET /v1/games", "").err()
		}
		wantReason(t, err, "RATE_LIMITED")
	}
}

func TestCompressedBodyIsRefusedByItsEncoding(t *testing.T) {
	s := start(t, inMemory)
	var compressed bytes.Buffer
	writer := stdgzip.NewWriter(&compressed)
	must(must(io.WriteString(writer, twoPeople)), writer.Close())
	for _, coding := range []string{"gzip", "br"} {
		err := s.rest("POST /v1/sessions", compressed.String(), "Content-Encoding: "+coding).err()
		wantRefusal(t, coding, err, "INVALID_REQUEST", `Content-Encoding: this server does not decode "`+coding)
	}
	for _, harmless := range []string{"identity", "UTF-8"} {
		wantReason(t, s.rest("POST /v1/sessions", twoPeople, "Content-Encoding: "+harmless).err(), "OK")
	}
}
