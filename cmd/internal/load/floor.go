package load

import (
	"context"
	"encoding/binary"
	"fmt"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/google/uuid"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

// Floor says how to start the bare server of bench/floor, and how to connect to it.
type Floor struct {
	// Program is the path of the server.
	Program string
	// Path is WebSocket or Play.
	Path Path
	// StaticWindow is as in [Parlord].
	StaticWindow bool
}

// Moves measures the workload on a new server, as [Parlord.Moves] does, but saves no profile.
func (f Floor) Moves(ctx context.Context, w Workload) (cost Cost, err error) {
	w.Path, w.Profile = f.Path, ""
	err = withFolder(func(st store) error {
		child, err := startProcess(f.Program, st.location)
		if err != nil {
			return err
		}
		defer child.stop()
		s := &server{process: child, staticWindow: f.StaticWindow, bare: true}
		if err := child.await(ctx, "serving", &s.addresses); err != nil {
			return err
		}
		go child.relayTrouble()
		cost, err = s.run(ctx, w, nil)
		return err
	})
	return cost, err
}

// floorPlayer is one connection to the bare server.
type floorPlayer struct {
	send    func([]byte) error
	receive func() ([]byte, error)
}

// expect reads a frame, which starts with its version.
func (p floorPlayer) expect(version uint32) error {
	frame, err := p.receive()
	if err == nil && (len(frame) < 4 || binary.BigEndian.Uint32(frame) != version) {
		err = fmt.Errorf("the frame %.4x came in place of version %d", frame, version)
	}
	return err
}

// playFloor has two players take turns at one table of the bare server.
func (s *server) playFloor(ctx context.Context, w Workload, table int, done *atomic.Bool, watch *stopwatch) error {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	var players [2]floorPlayer
	for i := range players {
		var err error
		if players[i], err = s.joinFloor(ctx, w.Path, strconv.Itoa(table)); err != nil {
			return err
		}
		if err := players[i].expect(0); err != nil {
			return err
		}
	}
	var version uint32
	return moveUntil(ctx, done, w.Pause, func() error {
		version++
		requestID, start := uuid.NewString(), time.Now()
		if err := players[version%2].send([]byte(requestID)); err != nil {
			return err
		}
		for _, player := range players {
			if err := player.expect(version); err != nil {
				return err
			}
		}
		watch.add(time.Since(start))
		return nil
	})
}

// joinFloor takes a seat until ctx ends.
func (s *server) joinFloor(ctx context.Context, path Path, table string) (floorPlayer, error) {
	if path == WebSocket {
		conn, _, err := dialSocket(ctx, "ws://"+s.addresses.HTTP+"/"+table)
		return floorPlayer{
			send: func(move []byte) error { return conn.Write(context.Background(), websocket.MessageBinary, move) },
			receive: func() ([]byte, error) {
				_, frame, err := conn.Read(context.Background())
				return frame, err
			},
		}, err
	}

	client, err := s.dial(path)
	if err != nil {
		return floorPlayer{}, err
	}
	context.AfterFunc(ctx, client.close)
	stream, err := client.conn.NewStream(metadata.AppendToOutgoingContext(ctx, "table", table),
		&grpc.StreamDesc{ClientStreams: true, ServerStreams: true}, "/floor.Floor/Play")
	return floorPlayer{
		send: func(move []byte) error { return stream.SendMsg(wrapperspb.Bytes(move)) },
		receive: func() ([]byte, error) {
			frame := new(wrapperspb.BytesValue)
			err := stream.RecvMsg(frame)
			return frame.Value, err
		},
	}, err
}
