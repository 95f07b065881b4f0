package gateway

import (
	"hash/maphash"
	"sync/atomic"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// jsonForm has zero scalars and empty lists, but not unset messages.
var jsonForm = protojson.MarshalOptions{EmitDefaultValues: true}

// encoder writes responses and frames as JSON, which is the largest cost of REST.
//
// Most of each is its session, and the referee gives one immutable Session to all
// who see the same: a mover's answer and stream, or a thousand spectators. So the
// encoder keeps the text of the last few.
type encoder struct {
	seed   maphash.Seed
	recent [256]atomic.Pointer[encodedSession]
}

type encodedSession struct {
	session *parlorv1.Session
	text    []byte
}

func newEncoder() *encoder { return &encoder{seed: maphash.MakeSeed()} }

// encode returns a message between two texts.
func (e *encoder) encode(before string, message proto.Message, after string) ([]byte, error) {
	holder, ok := message.(interface{ GetSession() *parlorv1.Session })
	if !ok || holder.GetSession() == nil {
		text, err := jsonForm.MarshalAppend([]byte(before), message)
		return append(text, after...), err
	}

	session, err := e.encodeSession(holder.GetSession())
	if err != nil {
		return nil, err
	}
	others := message.ProtoReflect().New()
	for field, value := range message.ProtoReflect().Range {
		if field.Name() != "session" {
			others.Set(field, value)
		}
	}
	rest, err := jsonForm.Marshal(others.Interface())
	if err != nil {
		return nil, err
	}

	const opening = `{"session":`
	text := make([]byte, 0, len(before)+len(opening)+len(session)+len(rest)+len(after))
	text = append(append(append(text, before...), opening...), session...)
	if string(rest) != "{}" {
		text = append(text, ',')
	}
	return append(append(text, rest[1:]...), after...), nil
}

func (e *encoder) encodeSession(session *parlorv1.Session) ([]byte, error) {
	slot := &e.recent[maphash.Comparable(e.seed, session)%uint64(len(e.recent))]
	if kept := slot.Load(); kept != nil && kept.session == session {
		return kept.text, nil
	}
	text, err := jsonForm.MarshalAppend(make([]byte, 0, 1<<10), session)
	if err == nil {
		slot.Store(&encodedSession{session, text})
	}
	return text, err
}
