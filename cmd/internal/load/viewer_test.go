package load

import (
	"io"
	"strings"
	"testing"

	connectfourv1 "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// script is a stream that delivers the given frames.
type script struct {
	stream
	frames []*parlorv1.Frame
}

func (s *script) receive() (*parlorv1.Frame, error) {
	if len(s.frames) == 0 {
		return nil, io.EOF
	}
	frame := s.frames[0]
	s.frames = s.frames[1:]
	return frame, nil
}

func dropStep(version, column, row, seat int32) *parlorv1.Step {
	event := &connectfourv1.Event{Kind: &connectfourv1.Event_Dropped{Dropped: &connectfourv1.Dropped{Column: column, Row: row, Seat: seat}}}
	return &parlorv1.Step{Version: version, Events: []*parlorv1.Event{{Kind: &parlorv1.Event_ConnectFour{ConnectFour: event}}}}
}

func sessionWith(version int32, status parlorv1.Session_Status, bottomRow string) *parlorv1.Session {
	board := &connectfourv1.View{Rows: append(strings.Fields(strings.Repeat("....... ", 5)), bottomRow)}
	return &parlorv1.Session{Version: version, Status: status, View: &parlorv1.View{Game: &parlorv1.View_ConnectFour{ConnectFour: board}}}
}

func TestViewerAcceptsOnlyEveryStepOnceInOrderWithItsBoard(t *testing.T) {
	type frames = []*parlorv1.Frame
	type steps = []*parlorv1.Step
	second, third := dropStep(2, 4, 6, 1), dropStep(3, 5, 6, 2)
	newest := sessionWith(3, parlorv1.Session_ACTIVE, "...12..")
	whole := &parlorv1.Frame{Steps: steps{second, third}, Session: newest}

	for name, test := range map[string]struct {
		frames frames
		want   string
	}{
		"one frame":                  {frames{whole}, ""},
		"two frames and a heartbeat": {frames{{Steps: steps{second}}, {}, {Steps: steps{third}, Session: newest}}, ""},
		"a skipped step":             {frames{{Steps: steps{third}, Session: newest}}, "step 3 came after step 1"},
		"a repeated step":            {frames{{Steps: steps{second}}, whole}, "step 2 came after step 2"},
		"a repeat at the end":        {frames{whole, {Steps: steps{third}}}, "step 3 came after step 3"},
		"a board without its step":   {frames{{Steps: steps{second}, Session: newest}}, "version 3 after step 2"},
		"a move played twice":        {frames{whole, {Steps: steps{dropStep(4, 5, 5, 1)}}}, "step 4 is nobody's move"},
		"another move":               {frames{{Steps: steps{dropStep(2, 1, 6, 1)}}}, "step 2 drops"},
		"a stream that ends early":   {frames{{Steps: steps{second}}}, "waiting for step 3"},
		"another board":              {frames{{Steps: whole.Steps, Session: sessionWith(3, parlorv1.Session_ACTIVE, "...21..")}}, "the board after step 3"},
		"a game that ends early":     {frames{{Steps: whole.Steps, Session: sessionWith(3, parlorv1.Session_FINISHED, "...12..")}}, "is FINISHED"},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGame()
			g.drop(3)
			g.drop(4)
			v := &viewer{stream: &script{frames: test.frames}, game: g, cursor: 1}
			err := v.catchUp()
			if err == nil {
				err = v.finish()
			}
			if (err == nil) != (test.want == "") || err != nil && !strings.Contains(err.Error(), test.want) {
				t.Errorf("got the error %v, want %q", err, test.want)
			}
		})
	}
}
