package gateway

import (
	"strconv"

	"google.golang.org/protobuf/proto"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// resumption says how an EventSource resumes a stream.
type resumption struct {
	// field is the field of the request that Last-Event-ID replaces.
	field string
	// id returns the value of that field which resumes after a frame, or "" if it is as before.
	id func(frame proto.Message) string
	// exhausted, unless nil, reports from a stream's first frame whether the stream will end
	// with nothing new.
	exhausted func(request, first proto.Message) bool
}

// resumptions has the streams that can be resumed. The events of any other have no id.
var resumptions = map[string]resumption{
	parlorv1.SessionService_WatchSession_FullMethodName:  {field: "after", id: lastVersion, exhausted: hasSeenTheEnd},
	parlorv1.SessionService_WatchSessions_FullMethodName: {field: "cursor", id: feedCursor},
}

func feedCursor(frame proto.Message) string { return frame.(*parlorv1.WatchSessionsResponse).Cursor }

func lastVersion(message proto.Message) string {
	switch frame := message.(*parlorv1.Frame); {
	case frame.Session != nil:
		return strconv.Itoa(int(frame.Session.Version))
	case len(frame.Steps) > 0:
		return strconv.Itoa(int(frame.Steps[len(frame.Steps)-1].Version))
	default:
		return ""
	}
}

func hasSeenTheEnd(request, first proto.Message) bool {
	watch, frame := request.(*parlorv1.WatchSessionRequest), first.(*parlorv1.Frame)
	return frame.GetSession().GetStatus() == parlorv1.Session_FINISHED && len(frame.Steps) == 0 && watch.After != nil && !watch.Follow
}
