package rpc

import (
	"cmp"
	"context"
	"errors"
	"time"

	"go.uber.org/zap"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/lenient"
	"github.com/parlor-games/parlor/internal/panics"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/base/workers"
	"github.com/parlor-games/parlor/service/internal/doors/limits"
	"github.com/parlor-games/parlor/service/internal/store"
)

var (
	errShuttingDown = refusal.New(parlorv1.Error_SHUTTING_DOWN, "the server is stopping; retry with the same requestId, or resume the stream")
	errLocalOnly    = refusal.New(parlorv1.Error_API_KEY_INVALID, "on a server without an API key, this call is only for its own machine")
	errStoreAway    = refusal.New(parlorv1.Error_STORE_UNAVAILABLE, "the store cannot be reached; retry with the same requestId")
	errWorkersBusy  = refusal.Later(parlorv1.Error_BUSY, time.Second, "every worker for such calls is busy; retry shortly")
	errDamaged      = refusal.New(parlorv1.Error_INTERNAL, "the stored data for this call is damaged; the server's log names the file and the remedy")
	errInternal     = refusal.New(parlorv1.Error_INTERNAL, "the server failed; its log has the cause")
)

// checkHeaders decides from its headers alone whether a call may start, so that a refused
// one costs no goroutine and no body. It returns a context that has the caller.
func (a *API) checkHeaders(ctx context.Context, method string, headers metadata.MD) (context.Context, error) {
	c := &caller{Client: limits.Client{Address: a.limits.Address(ctx, headers["x-forwarded-for"])}}
	// A method without a policy is one that we do not serve, and gRPC will say so.
	policy := policies[method]
	keyErr := a.readKey(c, limits.ConnectionOf(ctx), headers)
	err := cmp.Or(a.limits.Spend(c.Client, policy.cost()), keyErr)
	if err == nil {
		err = c.identify(headers, a.options.Tokens)
	}
	if err == nil {
		err = a.authorize(c, policy.needs)
	}
	if err == nil && method == parlorv1.EnvService_Run_FullMethodName {
		err = a.mayTrain(ctx, headers)
	}
	if err == nil && policy.local && a.options.APIKey == "" && !isDirectLoopback(limits.ConnectionOf(ctx), headers) {
		err = errLocalOnly
	}
	if err != nil {
		return nil, a.conclude(ctx, &call{method: method}, time.Now(), err)
	}
	return context.WithValue(ctx, callerKey{}, c), nil
}

// run runs a call that has passed checkHeaders. Whatever goes wrong in it, a panic in a
// game included, fails that call alone.
func (a *API) run(ctx context.Context, c *call, work func() error) (err error) {
	start := time.Now()
	defer func() { err = a.conclude(ctx, c, start, err) }()
	if a.isStopping() || !a.running.TryRLock() {
		return errShuttingDown
	}
	defer a.running.RUnlock()
	return panics.Catch(work)
}

// conclude records how a call ended, and returns the error to send. It logs
// neither requests nor refusals' messages, since those can hold secrets.
func (a *API) conclude(ctx context.Context, c *call, start time.Time, cause error) error {
	err, reason := translate(ctx, cause), "OK"
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		reason = refused.Reason
	} else if err != nil {
		reason = "DISCONNECTED"
	}
	took := time.Since(start)
	a.metrics.observe(c.method, reason, took)
	if reason == errInternal.Reason {
		a.options.Log.Error("a call failed", c.logFields(zap.Error(cause))...)
	} else if entry := a.options.Log.Check(zap.DebugLevel, "call"); entry != nil {
		entry.Write(c.logFields(zap.String("reason", reason), zap.Duration("took", took))...)
	}
	return err
}

// translate is the one place where an error becomes what a caller is told: a
// [refusal.Error], or a plain status if the caller has gone.
func translate(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if refused, ok := errors.AsType[*refusal.Error](refusal.FromEngine(err)); ok {
		return refused
	}
	if bad, ok := errors.AsType[*lenient.Error](err); ok {
		reason := parlorv1.Error_INVALID_REQUEST
		if bad.TooLarge {
			reason = parlorv1.Error_TOO_LARGE
		}
		return &refusal.Error{Reason: reason.String(), Message: bad.Error(), Field: bad.Field, Problem: bad.Plain}
	}
	switch {
	case ctx.Err() != nil:
		return status.FromContextError(ctx.Err()).Err()
	case errors.Is(err, store.ErrUnavailable):
		return errStoreAway
	case errors.Is(err, workers.ErrBusy), errors.Is(err, engines.ErrBusy):
		return errWorkersBusy
	case errors.Is(err, store.ErrDamaged):
		return errDamaged
	case status.Code(err) != codes.Unknown:
		return err // from the transport
	default:
		return errInternal
	}
}

// maxBytes is the most that a request may take, as protobuf or as JSON.
func maxBytes(request proto.Message) int {
	if _, batch := request.(*parlorv1.BatchActRequest); batch {
		return maxBatchBytes
	}
	return refusal.MaxRequestBytes
}

// checkRequest refuses a decoded request that has a field or an enum value that we do not know.
func checkRequest(request proto.Message) error { return lenient.Check(request) }

// runAction guards and counts one action of a stream or a batch like a call of its own,
// and returns why it failed.
func (a *API) runAction(ctx context.Context, method, session string, play func() error) *parlorv1.Error {
	err := a.run(ctx, &call{method, session}, func() error {
		if err := a.limits.Spend(callerOf(ctx).Client, 1); err != nil {
			return err
		}
		return play()
	})
	if err == nil {
		return nil
	}
	// Anything but a refusal means that the caller has gone, but must never read as success.
	refused := errInternal
	errors.As(err, &refused)
	return refused.Proto()
}
