version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      # Imports point down the diagram in docs/architecture.md, never up.
      rules:
        engines:
          files: ["**/engines/**"]
          deny:
            - { pkg: github.com/parlor-games/parlor/service, desc: engines know no server }
            - { pkg: github.com/parlor-games/parlor/clients, desc: engines know no client }
            - { pkg: github.com/parlor-games/parlor/proto/parlor/v1, desc: it brings gRPC with it }
            - { pkg: google.golang.org/grpc, desc: engines know no network }
            - { pkg: net, desc: engines know no network }
            - { pkg: go.uber.org/zap, desc: engines know no logger }
        clients:
          files: ["**/clients/**", "!$test"]
          deny:
            - { pkg: github.com/parlor-games/parlor/engines, desc: clients know no rules }
            - { pkg: github.com/parlor-games/parlor/service, desc: clients use the public API }
        referee:
          files: ["**/service/internal/session/**", "!$test"]
          deny:
            - { pkg: github.com/parlor-games/parlor/engines/, desc: the referee names no game }
            - { pkg: github.com/parlor-games/parlor/service/internal/store/, desc: the referee knows only the store's interface }
            - { pkg: google.golang.org/grpc, desc: the referee knows no transport }
        above-the-referee:
          files: ["**/service/internal/{session,scheduler,workers,limits,player,env}/**", "!$test"]
          deny:
            - { pkg: github.com/parlor-games/parlor/service/internal/query, desc: it stands on the referee }
            - { pkg: github.com/parlor-games/parlor/service/internal/matching, desc: it stands on the referee }
            - { pkg: github.com/parlor-games/parlor/service/internal/standings, desc: it stands on the referee }
            - { pkg: github.com/parlor-games/parlor/service/internal/review, desc: it stands on the referee }
            - { pkg: github.com/parlor-games/parlor/service/internal/webhook, desc: it stands on the referee }
        beside-the-referee:
          files: ["**/service/internal/{scheduler,workers,limits,player,env}/**", "!$test"]
          deny:
            - { pkg: github.com/parlor-games/parlor/service/internal/session, desc: it knows no session }
        below-the-transport:
          files: ["**/service/internal/**", "!**/service/internal/{rpc,gateway}/**", "!$test"]
          deny:
            - { pkg: github.com/parlor-games/parlor/service/internal/rpc, desc: only the wiring knows the transports }
            - { pkg: github.com/parlor-games/parlor/service/internal/gateway, desc: only the wiring knows the transports }
        shared:
          files: ["${config-path}/internal/**", "!**/internal/testkit/**", "!$test"]
          deny:
            - { pkg: github.com/parlor-games/parlor/service, desc: the server stands on it }
            - { pkg: github.com/parlor-games/parlor/clients, desc: the clients stand on it }
        product:
          files: ["$all", "!**/internal/testkit/**", "!**/cmd/internal/load/**", "!$test"]
          deny:
            - { pkg: github.com/parlor-games/parlor/internal/testkit, desc: it is for tests and benchmarks }
        libraries:
          files: ["**/{clients,engines,service}/**"]
          deny:
            - { pkg: github.com/parlor-games/parlor/cmd, desc: the commands stand on them }
        store:
          files: ["**/service/internal/store/**", "!$test"]
          deny:
            - { pkg: github.com/parlor-games/parlor/engines, desc: a store holds bytes }
            - { pkg: github.com/parlor-games/parlor/service/internal/session, desc: a store holds bytes }
        gateway:
          files: ["**/service/internal/gateway/**", "!$test"]
          deny:
            - { pkg: github.com/parlor-games/parlor/engines, desc: the gateway knows only the API }
            - { pkg: github.com/parlor-games/parlor/service/internal/session, desc: the gateway knows only the API }
            - { pkg: github.com/parlor-games/parlor/service/internal/store, desc: the gateway knows only the API }
  exclusions:
    presets:
      - std-error-handling
    paths:
      - node_modules

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/parlor-games/parlor

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
