package faults

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc/metadata"

	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// nginx is deploy/nginx.conf at work, with only its addresses and paths replaced.
type nginx struct{ grpc, http, log string }

// findNginx skips the test if nginx is not installed, except under CI=true.
func findNginx(t *testing.T) string {
	t.Helper()
	program, err := exec.LookPath("nginx")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/nginx") // which only root has in PATH
	}
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip("nginx is not installed")
	}
	must(t, err)
	return program
}

func startNginx(t *testing.T, program string, d *deployment) nginx {
	t.Helper()
	conf, err := os.ReadFile("../../deploy/nginx.conf")
	must(t, err)
	dir := t.TempDir()
	// nginx cannot take port 0. This address is ours alone, so any port is free.
	host := fmt.Sprintf("127.1.%d.%d", rand.N(256), 1+rand.N(254))
	n := nginx{grpc: host + ":29090", http: host + ":28080", log: filepath.Join(dir, "log")}
	changes := []string{"listen 8080", "listen " + n.http, "listen 9090", "listen " + n.grpc, "http {", `http {
		client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;`}
	for i, s := range d.servers {
		changes = append(changes, fmt.Sprintf("parlor-%d:8080", i+1), s.http.address(), fmt.Sprintf("parlor-%d:9090", i+1), s.grpc.address())
	}
	must(t, os.WriteFile(filepath.Join(dir, "nginx.conf"), []byte(strings.NewReplacer(changes...).Replace(string(conf))), 0o600))

	log, err := os.OpenFile(n.log, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	must(t, err)
	defer log.Close()
	cmd := exec.Command(program, "-p", dir, "-c", "nginx.conf", "-g", "daemon off; master_process off; pid pid;")
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = log, log, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	must(t, cmd.Start())
	t.Cleanup(func() {
		_, _ = cmd.Process.Kill(), cmd.Wait()
		if text, _ := os.ReadFile(n.log); t.Failed() {
			t.Logf("nginx's log ends:\n%s", text[max(0, len(text)-2000):])
		}
	})
	eventually(t, "nginx listens", func() bool {
		_, err := os.Stat(filepath.Join(dir, "pid"))
		return err == nil
	})
	return n
}

func TestTheProxyPassesStreamsAndClientsAddresses(t *testing.T) {
	begin(t)
	program := findNginx(t)
	// Without heartbeats, a frame that nginx held back would never be pushed out.
	d := deployOnPostgreSQL(t, "--trusted-proxies=127.0.0.1", "--rate-limit=10000", "--max-streams-per-client=20", "--heartbeat=1h")
	n, ctx := startNginx(t, program, d), patient(t)
	e := connectFrom(t, "127.0.0.2", n.grpc, n.http)

	// One client takes every stream that it may have, on both replicas, under a false address.
	idle := sitDown(t, twoPeople, e)[0]
	greedy, forged := connectFrom(t, "127.0.0.3", n.grpc, n.http), metadata.AppendToOutgoingContext(ctx, "x-forwarded-for", "127.0.0.2")
	for _, transport := range []string{overGRPC, overLines, overSocket} {
		refusals := 0
		eventually(t, "streams are refused over "+transport, func() bool {
			receive, err := greedy.watch(forged, transport, idle.history.id, 0)
			if err == nil {
				_, err = receive()
			}
			if goclient.Reason(err) == "RATE_LIMITED" {
				refusals++
			} else {
				refusals = 0
			}
			return refusals == 4 // nginx takes the replicas in turn
		})
	}

	// Another plays over every transport, while each replica is killed.
	players := sitDown(t, twoPeople, e)
	players[0].transport, players[1].transport = overPlay, overREST
	browser := players[1].fork(overJSONSocket)
	var watching errgroup.Group
	for _, transport := range []string{overGRPC, overLines, overSSE, overSocket} {
		s, receive := players[0].attach(t, e, transport)
		spectator := players[0].fork(transport)
		watching.Go(func() error {
			if s.drain(receive) == nil {
				return nil
			}
			return spectator.follow(ctx, s)
		})
	}
	for turn := range 7 {
		mover := players[turn%2]
		if turn == 1 || turn == 5 { // before and after the kills
			mover = browser
		}
		mover.mustMove(t, drop(int32(turn%2+1)))
		if turn == 2 || turn == 4 {
			victim := d.servers[turn/4]
			victim.kill()
			_, err := players[0].look(ctx, func() (*parlorv1.Session, error) { // served by the other
				response, err := e.rest.GetSession(ctx, &parlorv1.GetSessionRequest{Id: players[0].history.id})
				return response.GetSession(), err
			})
			must(t, err)
			victim.start()
		}
	}
	must(t, watching.Wait())
	must(t, players[0].fork(overGRPC).follow(ctx, players[0].heard))
	must(t, browser.fork(overJSONSocket).follow(ctx, browser.heard))
	players[0].mustKeepGuarantees(t)

	eventually(t, "a watch with a token in its URL is answered", func() bool {
		return e.statusOf(t, "/v1/sessions/unknown:watch?access_token="+players[0].token) == http.StatusNotFound
	})
	var log []byte
	eventually(t, "nginx logs that call", func() bool {
		log, _ = os.ReadFile(n.log)
		return strings.Contains(string(log), "unknown:watch")
	})
	if strings.Contains(string(log), players[0].token) {
		t.Error("nginx's log has a seat's token")
	}
}
