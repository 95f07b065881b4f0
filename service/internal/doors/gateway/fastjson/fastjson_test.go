package fastjson

import (
	"bytes"
	"encoding/json"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/parlor-games/parlor/tests/kit/samples"
)

func TestEveryMessageIsWrittenAsProtojsonWritesIt(t *testing.T) {
	tried, written := 0, 0
	for message := range samples.Messages() {
		spaced, wantErr := protojson.MarshalOptions{EmitDefaultValues: true}.Marshal(message)
		want := bytes.NewBufferString("data: ")
		_ = json.Compact(want, spaced) // it fails only where wantErr says so
		got, err := Append([]byte("data: "), message)
		if (err == nil) != (wantErr == nil) || err == nil && !bytes.Equal(got, want.Bytes()) {
			t.Fatalf("%T:\n got %s, %v\nwant %s, %v", message, got, err, want, wantErr)
		}
		if tried++; err == nil {
			written++
		}
	}
	if tried < 15_000 || written < tried*8/10 {
		t.Errorf("only %d messages of %d were compared", written, tried)
	}
}
