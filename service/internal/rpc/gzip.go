package rpc

import (
	"compress/gzip"
	"io"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/parlor-games/parlor/service/internal/refusal"
)

// gunzip decompresses requests as far as our own limit. gRPC's gzip would go on to
// maxMessageBytes, so that two kilobytes sent could cost two megabytes of decoding.
type gunzip struct{}

func (gunzip) Type() string { return "gzip" }

func (gunzip) Do(compressed io.Reader) ([]byte, error) {
	reader, err := gzip.NewReader(compressed)
	if err != nil {
		return nil, err
	}
	message, err := io.ReadAll(io.LimitReader(reader, refusal.MaxRequestBytes+1))
	if len(message) <= refusal.MaxRequestBytes {
		return message, err
	}
	// gRPC would report an error from here as INTERNAL. As an unknown field, what was
	// read is a valid message of any type, which checkRequest refuses as TOO_LARGE.
	return protowire.AppendBytes(protowire.AppendTag(nil, protowire.MaxValidNumber, protowire.BytesType), message), nil
}
