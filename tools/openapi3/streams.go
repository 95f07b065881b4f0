package main

import (
	"fmt"
	"net/http"

	"github.com/getkin/kin-openapi/openapi3"
)

// describeStream declares a response as bytes. Given a JSON schema, a generated
// client would wait for the end of the stream and parse it as one value.
func describeStream(document *openapi3.T, route route) {
	route.AddParameter(openapi3.NewQueryParameter("access_token").WithSchema(openapi3.NewStringSchema()).
		WithDescription("The caller's token, for an EventSource, which cannot set headers."))
	route.AddParameter(openapi3.NewHeaderParameter("Last-Event-ID").WithSchema(openapi3.NewStringSchema()).
		WithDescription("The `id:` of the last event received, to resume after it. An EventSource sends it when it reconnects."))

	response, frame := route.Responses.Status(http.StatusOK).Value, route.rpc.Output()
	line := response.Content["application/json"].Schema.Value
	line.Title, line.Description = "", fmt.Sprintf("One line of %s's stream: a result, or a final error.", route.rpc.Name())
	lineName := string(route.rpc.FullName()) + "Line"
	define(document, lineName, line)

	response.WithDescription("A stream. Read it as it arrives.").WithContent(openapi3.Content{
		"application/x-ndjson": streamOf(lineName, "Each line is a `%s`. Unless `Accept` names one of these types, the same lines come as `application/json`.", lineName),
		"text/event-stream":    streamOf(string(frame.FullName()), "Each `data:` is a `%s`, and its `id:` where to resume. A final error is an event named `failure`.", frame.FullName()),
	})
	route.AddResponse(http.StatusNoContent, openapi3.NewResponse().
		WithDescription("Server-Sent Events only: the stream is over, and the caller has all of it."))
}

// streamOf names the schema of a stream's items in an extension, since OpenAPI 3.0 has no field for it.
func streamOf(item, format string, args ...any) *openapi3.MediaType {
	bytes := openapi3.NewStringSchema().WithFormat("binary")
	bytes.Description = fmt.Sprintf(format, args...)
	return &openapi3.MediaType{Schema: bytes.NewRef(), Extensions: map[string]any{"x-item-schema": schemaPrefix + item}}
}
