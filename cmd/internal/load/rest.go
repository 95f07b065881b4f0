package load

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// restClient keeps two connections, as a browser would: HTTP/1.1 cannot make a call
// on one that is streaming.
type restClient struct {
	sessionsURL string
	transport   *http.Transport
}

func newRESTClient(address string) *restClient {
	return &restClient{"http://" + address + "/v1/sessions", &http.Transport{MaxIdleConnsPerHost: 2}}
}

func (c *restClient) close() { c.transport.CloseIdleConnections() }

func (c *restClient) create(ctx context.Context, request *parlorv1.CreateSessionRequest) (*parlorv1.CreateSessionResponse, error) {
	var body bytes.Buffer
	if err := c.post(ctx, "", "", request, &body); err != nil {
		return nil, err
	}
	response := new(parlorv1.CreateSessionResponse)
	return response, protojson.Unmarshal(body.Bytes(), response)
}

func (c *restClient) post(ctx context.Context, path, token string, message proto.Message, answer io.Writer) error {
	text, err := protojson.Marshal(message)
	if err != nil {
		return err
	}
	body, err := c.call(ctx, http.MethodPost, path, token, "application/json", text)
	if err != nil {
		return err
	}
	defer body.Close()
	_, err = io.Copy(answer, body)
	return err
}

func (c *restClient) call(ctx context.Context, method, path, token, accept string, body []byte) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.sessionsURL+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", accept)
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if err := refusalIn(response); err != nil {
		response.Body.Close()
		return nil, err
	}
	return response.Body, nil
}

func refusalIn(response *http.Response) error {
	if response.StatusCode == http.StatusOK {
		return nil
	}
	text, _ := io.ReadAll(response.Body) // the status is the news; the body only explains it
	return fmt.Errorf("%s answered %s: %s", response.Request.URL.Path, response.Status, bytes.TrimSpace(text))
}

// open needs no matching close: the body ends with the game, or else with ctx.
func (c *restClient) open(ctx context.Context, id, token string) (stream, error) {
	body, err := c.call(ctx, http.MethodGet, "/"+id+":watch", token, "text/event-stream", nil)
	if err != nil {
		return nil, err
	}
	return &eventStream{ctx: ctx, client: c, id: id, token: token, lines: bufio.NewScanner(body)}, nil
}

type eventStream struct {
	ctx       context.Context
	client    *restClient
	id, token string
	lines     *bufio.Scanner
}

func (s *eventStream) send(action *parlorv1.Action, requestID string) error {
	return s.client.post(s.ctx, "/"+s.id+":act", s.token, &parlorv1.ActRequest{Action: action, RequestId: requestID}, io.Discard)
}

func (s *eventStream) receive() (*parlorv1.Frame, error) {
	for s.lines.Scan() {
		if data, ok := bytes.CutPrefix(s.lines.Bytes(), []byte("data: ")); ok {
			frame := new(parlorv1.Frame)
			if err := protojson.Unmarshal(data, frame); err != nil {
				return nil, fmt.Errorf("the event %s is no frame: %w", data, err)
			}
			return frame, nil
		}
	}
	if err := s.lines.Err(); err != nil {
		return nil, err
	}
	return nil, io.EOF
}
