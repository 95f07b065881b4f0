package webhook

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"google.golang.org/protobuf/encoding/protojson"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

const (
	postTimeout = 15 * time.Second
	// minSecretBytes is the least that Standard Webhooks allows.
	minSecretBytes = 24
	// maxRetryAfter keeps one mistaken header from stopping the webhook for days.
	maxRetryAfter = time.Hour
)

// Receiver is where to post, and how to sign.
type Receiver struct {
	url     string
	signers []*standardwebhooks.Webhook
	client  *http.Client
}

// NewReceiver checks an address and a secret, or two secrets with a comma or a space between
// them. Its errors quote none of these.
func NewReceiver(address, secrets string) (*Receiver, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" {
		return nil, errors.New("the webhook's URL must look like https://example.com/parlor")
	}
	signers, err := newSigners(secrets)
	if err != nil {
		return nil, err
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = parallelPosts
	return &Receiver{address, signers, &http.Client{
		Transport:     transport,
		Timeout:       postTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

func newSigners(setting string) ([]*standardwebhooks.Webhook, error) {
	const advice = "`openssl rand -base64 32` makes one"
	// A line break separates nothing, since openssl wraps a long secret.
	secrets := strings.Fields(strings.NewReplacer(",", " ", "\r", "", "\n", "").Replace(setting))
	if len(secrets) == 0 || len(secrets) > 2 {
		return nil, fmt.Errorf("the webhook needs a secret, or two during a rotation, but has %d; %s", len(secrets), advice)
	}
	signers := make([]*standardwebhooks.Webhook, len(secrets))
	for i, secret := range secrets {
		key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))
		if err != nil {
			return nil, errors.New("the webhook needs a secret in base64, with or without whsec_ before it; " + advice)
		}
		if len(key) < minSecretBytes {
			return nil, fmt.Errorf("the webhook needs a secret of at least %d bytes once its base64 is decoded, not %d; %s", minSecretBytes, len(key), advice)
		}
		if signers[i], err = standardwebhooks.NewWebhookRaw(key); err != nil {
			return nil, err
		}
	}
	return signers, nil
}

// post sends a session once. An answer other than 2xx is a [statusError].
func (r *Receiver) post(ctx context.Context, s *parlorv1.Session) error {
	request, err := r.newRequest(ctx, s)
	if err != nil {
		return err
	}
	response, err := r.client.Do(request)
	if err != nil {
		return errors.Unwrap(err) // without the URL, which may hold a secret
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, 64<<10) // so that the connection can be used again
	if response.StatusCode/100 != 2 {
		return statusError{response.StatusCode, parseRetryAfter(response.Header.Get("Retry-After"))}
	}
	return nil
}

func (r *Receiver) newRequest(ctx context.Context, s *parlorv1.Session) (*http.Request, error) {
	data, err := protojson.MarshalOptions{EmitDefaultValues: true}.Marshal(s)
	if err != nil {
		return nil, err
	}
	changed := s.UpdateTime
	if changed == nil {
		changed = s.CreateTime
	}
	body := fmt.Appendf(nil, `{"type":"session.changed","timestamp":%q,"data":{"session":%s}}`, changed.AsTime().Format(time.RFC3339Nano), data)
	id, now := fmt.Sprintf("%s_%d", s.Id, s.Version), time.Now()
	signatures := make([]string, len(r.signers))
	for i, signer := range r.signers {
		if signatures[i], err = signer.Sign(id, now, body); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(standardwebhooks.HeaderWebhookID, id)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, strings.Join(signatures, " "))
	return request, nil
}

// statusError is an answer other than 2xx.
type statusError struct {
	code       int
	retryAfter time.Duration
}

func (e statusError) Error() string {
	return fmt.Sprintf("the receiver answered %d; only 2xx counts as delivered, and redirects are not followed", e.code)
}

// overloaded reports whether the answer is about the receiver as a whole, and not about one post.
func (e statusError) overloaded() bool {
	switch e.code {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	default:
		return false
	}
}

// parseRetryAfter reads a number of seconds or a date. Anything else asks for no wait.
func parseRetryAfter(header string) time.Duration {
	if date, err := http.ParseTime(header); err == nil {
		return min(max(time.Until(date), 0), maxRetryAfter)
	}
	if strings.Trim(header, "0123456789") != "" {
		return 0
	}
	seconds, _ := strconv.ParseUint(header, 10, 32) // the largest if too large
	return min(time.Duration(seconds)*time.Second, maxRetryAfter)
}
