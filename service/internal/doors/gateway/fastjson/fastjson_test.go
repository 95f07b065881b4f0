package fastjson

import (
	"bytes"
	"encoding/json"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/tests/kit/samples"
)

// compare fails unless Append does as protojson does, and reports whether they wrote the message.
func compare(t *testing.T, message proto.Message) (written bool) {
	spaced, wantErr := protojson.MarshalOptions{EmitDefaultValues: true}.Marshal(message)
	want := bytes.NewBufferString("data: ")
	_ = json.Compact(want, spaced) // it fails only where wantErr says so
	got, err := Append([]byte("data: "), message)
	if (err == nil) != (wantErr == nil) || err == nil && !bytes.Equal(got, want.Bytes()) {
		t.Fatalf("%T:\n got %s, %v\nwant %s, %v", message, got, err, want, wantErr)
	}
	return err == nil
}

func TestEveryMessageIsWrittenAsProtojsonWritesIt(t *testing.T) {
	tried, written := 0, 0
	for message := range samples.Messages() {
		if tried++; compare(t, message) {
			written++
		}
	}
	if tried < 15_000 || written < tried*8/10 {
		t.Errorf("only %d messages of %d were compared", written, tried)
	}
}

func FuzzFramesAreWrittenAsProtojsonWritesThem(f *testing.F) {
	for message := range samples.Messages() {
		if response, ok := message.(*pb.PlayResponse); ok {
			if data, err := proto.Marshal(response); err == nil {
				f.Add(data)
			}
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if response := new(pb.PlayResponse); proto.Unmarshal(data, response) == nil {
			compare(t, response)
		}
	})
}
