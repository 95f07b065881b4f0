//go:build unix

package daemon

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/tests/kit/parlortest"
)

// daemon is parlord, run within the test's process.
type daemon struct {
	t *testing.T
	// output is the file that has its welcome and its log.
	output     string
	grpc, http string
}

func startDaemon(t *testing.T, args ...string) *daemon {
	d := &daemon{t: t, output: filepath.Join(t.TempDir(), "output")}
	output, err := os.Create(d.output)
	if err != nil {
		t.Fatal(err)
	}
	stderr := os.Stderr
	os.Stderr = output
	root := Command()
	root.SetOut(output)
	root.SetArgs(append(args, "--grpc=0", "--http=0", "--log-format=json", "--store", t.TempDir()))
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- root.ExecuteContext(ctx) }()
	t.Cleanup(func() {
		stop()
		if err := <-stopped; err != nil {
			t.Error(err)
		}
		os.Stderr = stderr
		output.Close()
	})
	addresses := d.await(`"grpc":"(.*?)","http":"(.*?)"`)
	d.grpc, d.http = addresses[1], addresses[2]
	return d
}

func (d *daemon) await(pattern string) []string {
	d.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
		output, _ := os.ReadFile(d.output)
		if found := regexp.MustCompile(pattern).FindStringSubmatch(string(output)); found != nil {
			return found
		}
		if time.Now().After(deadline) {
			d.t.Fatalf("the output never had %s:\n%s", pattern, output)
		}
	}
}

func (d *daemon) hangUp(wantLogged string) {
	d.t.Helper()
	if err := syscall.Kill(os.Getpid(), syscall.SIGHUP); err != nil {
		d.t.Fatal(err)
	}
	d.await(wantLogged)
}

// writeCertificate writes a certificate and its key to one file.
func writeCertificate(t *testing.T, path, name string) {
	public, private, _ := ed25519.GenerateKey(nil)
	template := &x509.Certificate{Subject: pkix.Name{CommonName: name}}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	if err != nil {
		t.Fatal(err)
	}
	key, _ := x509.MarshalPKCS8PrivateKey(private)
	both := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	if err := os.WriteFile(path, both, 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestHangUpReloadsTheCertificateOrKeepsTheOldOne(t *testing.T) {
	file := filepath.Join(t.TempDir(), "tls.pem")
	writeCertificate(t, file, "old")
	d := startDaemon(t, "--tls-cert", file, "--tls-key", file)
	wantServed := func(want string) {
		t.Helper()
		for _, address := range []string{d.grpc, d.http} {
			conn, err := tls.Dial("tcp", address, &tls.Config{InsecureSkipVerify: true, NextProtos: []string{"h2"}})
			if err != nil {
				t.Fatal(err)
			}
			if got := conn.ConnectionState().PeerCertificates[0].Subject.CommonName; got != want {
				t.Errorf("%s serves the %s certificate, want the %s one", address, got, want)
			}
			conn.Close()
		}
	}
	if err := os.Truncate(file, 100); err != nil {
		t.Fatal(err)
	}
	d.hangUp("reloaded nothing.*load the TLS certificate")
	wantServed("old")
	writeCertificate(t, file, "new")
	d.hangUp("reloaded the TLS certificate")
	wantServed("new")
}

func TestHangUpWithoutTLSIsOnlyLogged(t *testing.T) {
	d := startDaemon(t)
	d.hangUp("no TLS certificate")
	if _, err := run(t, nil, "health", "--http", d.http); err != nil {
		t.Error(err)
	}
}

func TestBasePathIsTakenWithOrWithoutItsSlashes(t *testing.T) {
	for _, base := range []string{"/parlor", "parlor/", "/parlor/"} {
		t.Run(base, func(t *testing.T) {
			d := startDaemon(t, "--base-path", base)
			response, err := http.Get(d.await(`curl (http://\S+/parlor/v1/sessions) `)[1])
			if err != nil {
				t.Fatal(err)
			}
			response.Body.Close()
			if _, err := run(t, nil, "health", "--http", d.http, "--base-path", base); err != nil || response.StatusCode != http.StatusOK {
				t.Errorf("the welcome's address answers %s, and the health check %v", response.Status, err)
			}
		})
	}
	if _, err := run(t, nil, "--base-path", "https://example.com/parlor"); err == nil || !strings.Contains(err.Error(), "base path") {
		t.Errorf("a URL as the base path: got %v", err)
	}
}

func TestEachWorkerGetsAProcessorUnlessTheOperatorHasChosen(t *testing.T) {
	for chosen, want := range map[string]int{"": 9, "2": 0} {
		t.Run("GOMAXPROCS="+chosen, func(t *testing.T) {
			t.Setenv("GOMAXPROCS", chosen)
			before := runtime.GOMAXPROCS(0)
			startDaemon(t, "--bot-workers=2", "--analysis-workers=3", "--env-workers=4")
			if added := runtime.GOMAXPROCS(0) - before; added != want {
				t.Errorf("%d processors were added, want %d", added, want)
			}
		})
	}
}

func TestGivingEnvWorkersOpensTrainingToOtherMachines(t *testing.T) {
	for name, c := range map[string]struct {
		args     []string
		variable string
		want     codes.Code
	}{
		"by default": {want: codes.Unimplemented},
		"a flag":     {args: []string{"--env-workers=1"}},
		"a variable": {variable: "1"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("PARLOR_ENV_WORKERS", c.variable)
			envs := parlorv1.NewEnvServiceClient(parlortest.Dial(t, startDaemon(t, c.args...).grpc))
			run, err := envs.Run(metadata.AppendToOutgoingContext(t.Context(), "x-forwarded-for", "192.0.2.1"))
			if err != nil {
				t.Fatal(err)
			}
			_ = run.CloseSend() // a run that is let in then ends well
			if _, err = run.Recv(); errors.Is(err, io.EOF) {
				err = nil
			}
			if status.Code(err) != c.want {
				t.Errorf("got %v, want %v", err, c.want)
			}
		})
	}
}

// The image starts from nothing, so it has only the folders that the Dockerfile makes.
func TestImageHasWritableFoldersForTemporaryFilesAndTokens(t *testing.T) {
	content, err := os.ReadFile("../../../Dockerfile")
	if err != nil {
		t.Fatal(err)
	}
	build, image, _ := strings.Cut(string(content), "FROM scratch")
	for _, name := range []string{"TMPDIR", "XDG_CONFIG_HOME"} {
		folder := map[string]string{"TMPDIR": "/tmp"}[name]
		if set := regexp.MustCompile(name + `=(\S+)`).FindStringSubmatch(image); set != nil {
			folder = set[1]
		}
		if folder == "" || !strings.Contains(build, "chmod 1777 /out/root"+folder+"\n") || !strings.Contains(image, "/out/root/ /\n") {
			t.Errorf("%s is %q in the image, which is no folder that any user can write", name, folder)
		}
	}
}
