package rpc

import (
	"slices"
	"testing"

	"google.golang.org/grpc/encoding"
	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/tests/kit/samples"
)

func TestEveryMessageIsWrittenAsTheStandardCodecWritesIt(t *testing.T) {
	compared := 0
	for message := range samples.Messages() {
		want, err := proto.Marshal(message)
		if err != nil {
			continue
		}
		buffers, err := codec{encoding.GetCodecV2("proto")}.Marshal(message)
		got, read := buffers.Materialize(), message.ProtoReflect().New().Interface()
		if err != nil || proto.Unmarshal(got, read) != nil || !proto.Equal(read, message) {
			t.Fatalf("%T: %v was read back as %v, %v", message, message, read, err)
		}
		// Neither writes a map's entries in a fixed order.
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) {
			t.Fatalf("%T: %v has other bytes", message, message)
		}
		compared++
	}
	if compared < 12_000 {
		t.Errorf("only %d messages were compared", compared)
	}
}
