VERSION ?= $(shell git describe --tags --always --dirty)

# $(call with,PURPOSE) puts the pinned tools on PATH, installing them if need be.
with = bin=$$(tools/install $(1)) && export PATH="$$bin:$$PATH" &&

.PHONY: build test race generate lint breaking release-api dist

build: ## Build the three commands into bin/.
	go build -tags grpcnotrace -o bin/ ./cmd/...

test: ## Run every Go test.
	go test ./...

# Of the engines, only these have tests that start goroutines. The catalog's play every game.
concurrent_engines = ./engines/catalog ./engines/custom ./engines/connectfour/internal/solver

# The web client's tests are left out, since -short skips the browser and its driver is slow to
# compile. The pointer checks that come with -race are off, since they slow Pebble down.
race: ## Run the quick tests under the race detector.
	go test -race -short -vet=off -gcflags='all=-d=checkptr=0 -dwarf=false' \
		$(concurrent_engines) $$(go list ./... | grep -vE '/clients/web|/engines/')

generate: ## Regenerate Go code, Python stubs and OpenAPI from the .proto files.
	$(call with,generate) tools/generate
	$(call with,python) python clients/python/generate.py

# The cache holds absolute paths, so a shared one breaks when another checkout is deleted.
lint: export GOLANGCI_LINT_CACHE = $(CURDIR)/bin/.lint-cache
lint: ## Lint the Go code and the .proto files.
	$(call with,lint) for module in . tools examples/tictactoe examples/liars-dice; do (cd $$module && golangci-lint run ./...) || exit; done
	$(call with,lint) buf lint && buf format --diff --exit-code

breaking: ## Check that the API and the stored records still suit the last release.
	$(call with,lint) buf breaking --against proto/released.binpb

release-api: breaking ## Record today's .proto files as released.
	$(call with,lint) buf build --exclude-source-info --output proto/released.binpb

dist: ## Build release archives into dist/; PLATFORMS="linux/amd64" picks some.
	tools/dist $(VERSION) $(PLATFORMS)
