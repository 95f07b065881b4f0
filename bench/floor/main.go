// Floor is the least that a durable move can cost with Parlor's libraries, for parlor-lab load
// to measure. It has no game and checks nothing. For each message it syncs three keys to
// Pebble, and sends a frame to each player at the table, over a WebSocket or over gRPC.
//
// Usage: floor FOLDER
package main

import (
	"context"
	"encoding/binary"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/coder/websocket"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

// These are roughly Parlor's sizes in a game of Connect Four.
const recordBytes, stepBytes, frameBytes = 400, 60, 300

type server struct {
	db       *pebble.DB
	unsynced atomic.Int32
	// tables has a *table for each name.
	tables sync.Map
}

type table struct {
	mu      sync.Mutex
	version uint32
	players []func(frame []byte) error
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: floor FOLDER")
	}
	s := new(server)
	s.db = must(pebble.Open(os.Args[1], &pebble.Options{CacheSize: 48 << 20, MemTableSize: 8 << 20, L0CompactionThreshold: 8, L0StopWritesThreshold: 24, WALMinSyncInterval: s.syncInterval}))

	// The settings of Pebble and of gRPC are those of parlord.
	grpcServer := grpc.NewServer(grpc.UnknownServiceHandler(s.serveGRPC),
		grpc.StaticStreamWindowSize(64<<10), grpc.StaticConnWindowSize(1<<20), grpc.ReadBufferSize(1<<10))
	var config net.ListenConfig
	grpcPort := must(config.Listen(context.Background(), "tcp", "127.0.0.1:0"))
	httpPort := must(config.Listen(context.Background(), "tcp", "127.0.0.1:0"))
	fmt.Printf(`{"msg":"serving","grpc":%q,"http":%q}`+"\n", grpcPort.Addr(), httpPort.Addr())
	go func() { log.Fatal(grpcServer.Serve(grpcPort)) }()
	log.Fatal(http.Serve(httpPort, http.HandlerFunc(s.serveSocket)))
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// syncInterval spaces syncs out while there are many writers, as Parlor's store does.
func (s *server) syncInterval() time.Duration {
	if s.unsynced.Load() < 8 {
		return 0
	}
	return 2 * time.Millisecond
}

func (s *server) serveSocket(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = conn.CloseNow() }()
	ctx := context.Background()
	_ = s.play(r.URL.Path, // a player that is cut off reports it
		func() ([]byte, error) {
			_, move, err := conn.Read(ctx)
			return move, err
		},
		func(frame []byte) error { return conn.Write(ctx, websocket.MessageBinary, frame) })
}

func (s *server) serveGRPC(_ any, stream grpc.ServerStream) error {
	return s.play(fmt.Sprint(metadata.ValueFromIncomingContext(stream.Context(), "table")),
		func() ([]byte, error) {
			move := new(wrapperspb.BytesValue)
			err := stream.RecvMsg(move)
			return move.Value, err
		},
		func(frame []byte) error { return stream.SendMsg(wrapperspb.Bytes(frame)) })
}

// play seats a player, greets them with a frame of version 0, and takes their moves.
func (s *server) play(name string, receive func() ([]byte, error), send func([]byte) error) error {
	found, _ := s.tables.LoadOrStore(name, new(table))
	t := found.(*table)
	t.mu.Lock()
	t.players = append(t.players, send)
	err := send(make([]byte, frameBytes))
	t.mu.Unlock()
	for err == nil {
		var move []byte
		if move, err = receive(); err == nil {
			err = s.move(name, t, move)
		}
	}
	return err
}

func (s *server) move(name string, t *table, requestID []byte) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.version++
	data := make([]byte, recordBytes)
	binary.BigEndian.PutUint32(data, t.version)
	version := data[:4]

	batch := s.db.NewBatch()
	defer batch.Close()
	// Setting a key fails only in a batch that has an index.
	_ = batch.Set([]byte("r"+name), data, nil)
	_ = batch.Set(append([]byte("s"+name+"/"), version...), data[:stepBytes], nil)
	_ = batch.Set(append([]byte("q"+name+"/"), requestID...), version, nil)
	s.unsynced.Add(1)
	err := batch.Commit(pebble.Sync)
	s.unsynced.Add(-1)

	for _, send := range t.players {
		if err == nil {
			err = send(data[:frameBytes])
		}
	}
	return err
}
