package webhook

import (
	"context"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"

	"github.com/parlor-games/parlor/engines/catalog"
	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/queries/query"
	"github.com/parlor-games/parlor/service/internal/referee/library"
	"github.com/parlor-games/parlor/service/internal/referee/session"
	"github.com/parlor-games/parlor/service/internal/store"
	"github.com/parlor-games/parlor/service/internal/store/pebble"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// answer is how a receiver answers a post of a session.
type answer func(ctx context.Context, id string) (code int, retryAfter string)

func always(code int, retryAfter string) answer {
	return func(context.Context, string) (int, string) { return code, retryAfter }
}

// rig is a store, its feed and a receiver, in fake time.
type rig struct {
	t       *testing.T
	store   store.Store
	referee *session.Referee
	queries *query.Queries
	running sync.WaitGroup

	mu     sync.Mutex
	answer answer
	posts  []time.Time
	taken  map[string]bool
}

func withRig(t *testing.T, first answer, test func(*testing.T, *rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t, store: must(pebble.OpenMemory(zap.NewNop())), answer: first, taken: make(map[string]bool)}
		r.referee = session.New(session.Options{Library: library.New(catalog.Games(), nil, nil), Store: r.store, MaxSteps: 9, FeedChanged: func() { r.queries.Notify() }})
		r.queries = must(query.New(r.store, r.referee, []byte("secret"), zap.NewNop()))
		r.running.Go(func() { r.queries.Run(t.Context()) })
		t.Cleanup(func() {
			r.running.Wait()
			r.store.Close()
			time.Sleep(postTimeout) // a post that panicked leaves its timer behind
		})
		test(t, r)
	})
}

func (r *rig) RoundTrip(request *http.Request) (*http.Response, error) {
	id, _, _ := strings.Cut(request.Header.Get("webhook-id"), "_")
	r.mu.Lock()
	r.posts = append(r.posts, time.Now())
	answer := r.answer
	r.mu.Unlock()
	code, retryAfter := answer(request.Context(), id)
	if code == http.StatusOK {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.taken[id] = true
	}
	return &http.Response{StatusCode: code, Header: http.Header{"Retry-After": {retryAfter}}, Body: http.NoBody}, nil
}

// replica is a sender whose process can die at any write.
type replica struct {
	store.Store
	stop       context.CancelFunc
	writesLeft atomic.Int32
	metrics    *prometheus.Registry
}

func (p *replica) Swap(ctx context.Context, name string, old, value []byte) error {
	if p.writesLeft.Add(-1) < 0 {
		p.stop()
		return store.ErrUnavailable
	}
	return p.Store.Swap(ctx, name, old, value)
}

func (p *replica) metric(name string) float64 {
	for _, family := range must(p.metrics.Gather()) {
		if family.GetName() == name {
			return family.Metric[0].Gauge.GetValue()
		}
	}
	panic("no metric " + name)
}

func (r *rig) start() *replica {
	ctx, stop := context.WithCancel(r.t.Context())
	p := &replica{Store: r.store, stop: stop, metrics: prometheus.NewRegistry()}
	p.writesLeft.Store(1 << 30)
	receiver := must(NewReceiver("http://127.0.0.1/hook", strings.Repeat("A", 32)))
	receiver.client.Transport = r
	sender := must(New(ctx, receiver, p, r.queries, zap.NewNop(), p.metrics))
	r.running.Go(func() { sender.Run(ctx) })
	synctest.Wait()
	return p
}

func (r *rig) create(n int) (ids []string) {
	for range n {
		ids = append(ids, must(r.referee.Create(r.t.Context(), session.Caller{}, &pb.CreateSessionRequest{Game: "minesweeper", Listed: true})).Session.Id)
	}
	return ids
}

func (r *rig) answerWith(a answer) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answer = a
}

// pass lets time pass, and returns when the posts since its last call were made.
func (r *rig) pass(d time.Duration) (posts []time.Time) {
	time.Sleep(d)
	synctest.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	posts, r.posts = r.posts, nil
	return posts
}

func (r *rig) wantTaken(within time.Duration, ids []string) {
	r.t.Helper()
	r.pass(within)
	r.mu.Lock()
	defer r.mu.Unlock()
	if missing := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return r.taken[id] }); len(missing) > 0 {
		r.t.Errorf("%d of %d sessions were not delivered within %v", len(missing), len(ids), within)
	}
}

func TestReceiverThatIsDownIsSparedAndThenGetsEverything(t *testing.T) {
	withRig(t, always(http.StatusInternalServerError, ""), func(t *testing.T, r *rig) {
		sender, idle := r.start(), r.start()
		var ids []string
		for range 15 {
			ids = append(ids, r.create(100)...)
			time.Sleep(time.Second)
		}
		if posts := len(r.pass(105 * time.Second)); posts > 2*(120+throttleAfter+parallelPosts) {
			t.Errorf("%d posts in two minutes", posts)
		}
		for _, p := range []*replica{sender, idle} {
			if size, lag := p.metric("parlor_webhook_backlog"), p.metric("parlor_webhook_lag_seconds"); size < maxBacklog || size >= maxBacklog+100 || lag < 100 {
				t.Errorf("the backlog is %v, and the lag %v s", size, lag)
			}
		}
		r.answerWith(always(http.StatusOK, ""))
		r.wantTaken(5*time.Second, ids)
		if size, lag := idle.metric("parlor_webhook_backlog"), idle.metric("parlor_webhook_lag_seconds"); size != 0 || lag > 3 {
			t.Errorf("afterwards the backlog is %v, and the lag %v s", size, lag)
		}
	})
}

func TestSessionsThatKeepFailingDelayANewOneByASecondAtMost(t *testing.T) {
	for name, fail := range map[string]answer{
		"refused":     always(http.StatusBadRequest, ""),
		"put off":     always(http.StatusBadRequest, "600"),
		"bad gateway": always(http.StatusBadGateway, ""),
		"hanging":     func(ctx context.Context, _ string) (int, string) { <-ctx.Done(); return http.StatusBadRequest, "" },
		"panicking":   func(context.Context, string) (int, string) { panic("in a post") },
	} {
		t.Run(name, func(t *testing.T) {
			withRig(t, fail, func(_ *testing.T, r *rig) {
				r.start()
				bad := r.create(40)
				r.pass(5 * time.Minute) // until each has failed once
				r.answerWith(func(ctx context.Context, id string) (int, string) {
					if slices.Contains(bad, id) {
						return fail(ctx, id)
					}
					return http.StatusOK, ""
				})
				for range 3 {
					r.wantTaken(1100*time.Millisecond, r.create(20))
					r.pass(20 * time.Second)
				}
			})
		})
	}
}

func TestRetriesComeSoonAndThenAboutOnceAMinuteWithJitter(t *testing.T) {
	withRig(t, always(http.StatusInternalServerError, ""), func(t *testing.T, r *rig) {
		r.start()
		r.create(1)
		posts := r.pass(10 * time.Minute)
		limit, gaps := 250*time.Millisecond, make(map[time.Duration]bool)
		for i := 1; i < len(posts); i++ {
			gap := posts[i].Sub(posts[i-1])
			if gap < limit/2 || gap > limit {
				t.Errorf("retry %d came after %v", i, gap)
			}
			gaps[gap], limit = true, min(2*limit, time.Minute)
		}
		if len(gaps) < 15 {
			t.Errorf("%d posts have %d different gaps", len(posts), len(gaps))
		}
	})
}

func TestRetryAfterPausesEveryPostOnEveryReplica(t *testing.T) {
	for header, pause := range map[string]time.Duration{
		"120":                           2 * time.Minute,
		"Sat, 01 Jan 2000 00:03:00 GMT": 3 * time.Minute, // fake time starts at that midnight
		"99999999999999999999":          time.Hour,
	} {
		withRig(t, always(http.StatusTooManyRequests, header), func(t *testing.T, r *rig) {
			first := r.start()
			ids := r.create(1)
			r.pass(2 * time.Second)
			r.answerWith(always(http.StatusOK, ""))
			ids = append(ids, r.create(1)...)
			time.Sleep(10 * time.Second)
			first.stop()
			r.start()
			if posts := len(r.pass(pause - 13*time.Second)); posts > 0 {
				t.Errorf("%d posts came in spite of Retry-After: %s", posts, header)
			}
			r.wantTaken(3*time.Second, ids)
		})
	}
}

func TestGoneStopsEveryReplicaUntilOneStarts(t *testing.T) {
	withRig(t, always(http.StatusGone, ""), func(t *testing.T, r *rig) {
		r.start()
		other := r.start()
		ids := r.create(1)
		r.pass(time.Second)
		r.answerWith(always(http.StatusOK, ""))
		ids = append(ids, r.create(3)...)
		if posts := len(r.pass(10 * time.Minute)); posts > 0 || other.metric("parlor_webhook_disabled") != 1 {
			t.Errorf("%d posts came after a 410, or the metric does not say so", posts)
		}
		r.start()
		r.wantTaken(2*time.Second, ids)
	})
}

func TestNoChangeIsLostWhereverASenderDies(t *testing.T) {
	withRig(t, always(http.StatusInternalServerError, ""), func(_ *testing.T, r *rig) {
		chance := rand.New(rand.NewPCG(1, 2))
		var ids []string
		for range 30 {
			r.start().writesLeft.Store(chance.Int32N(8))
			for range 10 {
				ids = append(ids, r.create(1)...)
				time.Sleep(time.Duration(chance.IntN(2000)) * time.Millisecond)
			}
		}
		r.pass(5 * time.Minute) // by now they are all dead
		r.answerWith(always(http.StatusOK, ""))
		r.start()
		r.wantTaken(10*time.Second, ids)
	})
}
