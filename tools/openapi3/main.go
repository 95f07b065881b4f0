// Command openapi3 turns protoc-gen-openapiv2's output, on standard input, into
// the OpenAPI 3 document that the server embeds. Its argument is a descriptor set
// of the .proto files, from which it adds the reasons of errors.
package main

import (
	"context"
	"encoding/json"
	"log"
	"net/http"
	"os"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/getkin/kin-openapi/openapi3"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: openapi3 DESCRIPTOR_SET <swagger.json")
	}
	if err := convert(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func convert(descriptorSet string) error {
	var old openapi2.T
	if err := json.NewDecoder(os.Stdin).Decode(&old); err != nil {
		return err
	}
	document, err := openapi2conv.ToV3(&old)
	if err != nil {
		return err
	}
	document.Info = &openapi3.Info{
		Title:       "Parlor",
		Version:     "1",
		Description: "Durable game sessions with streaming events. Seats, columns, rows, cards and versions count from 1.",
	}
	describeAuthentication(document)
	describeServerSentEvents(document)
	if err := describeReasons(document, descriptorSet); err != nil {
		return err
	}
	if err := document.Validate(context.Background()); err != nil {
		return err
	}
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}

func describeAuthentication(document *openapi3.T) {
	document.Components.SecuritySchemes = openapi3.SecuritySchemes{
		"seatToken": {Value: &openapi3.SecurityScheme{Type: "http", Scheme: "bearer", Description: "A seat's token. Without one, the caller is a spectator."}},
		"apiKey":    {Value: &openapi3.SecurityScheme{Type: "apiKey", In: "header", Name: "x-api-key", Description: "The operator's key, if the server has one."}},
	}
	document.Security = openapi3.SecurityRequirements{{}, {"seatToken": {}}, {"apiKey": {}}}
}

func describeServerSentEvents(document *openapi3.T) {
	watch := document.Paths.Value("/v1/sessions/{id}:watch").Get
	watch.AddParameter(openapi3.NewQueryParameter("access_token").WithSchema(openapi3.NewStringSchema()).
		WithDescription("The seat's token, for an EventSource, which cannot set headers."))
	watch.AddParameter(openapi3.NewHeaderParameter("Last-Event-ID").WithSchema(openapi3.NewInt32Schema()).
		WithDescription("Takes the place of `after`. An EventSource sends it when it reconnects."))

	events := openapi3.NewStringSchema()
	events.Description = "Each `data:` is a Frame, and its `id:` the version to resume after. A final error is an event named `failure`."
	watch.Responses.Status(http.StatusOK).Value.Content["text/event-stream"] = openapi3.NewMediaType().WithSchema(events)
	watch.AddResponse(http.StatusNoContent, openapi3.NewResponse().
		WithDescription("Server-Sent Events only: the game is over, and the caller has every step."))
}
