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
        gateway:
          files: ["**/service/internal/doors/gateway/**", "!$test"]
          deny:
            - { pkg: github.com/parlor-games/parlor/engines, desc: the gateway knows only the API }
            - { pkg: github.com/parlor-games/parlor/service/internal/queries, desc: the gateway knows only the API }
            - { pkg: github.com/parlor-games/parlor/service/internal/referee, desc: the gateway knows only the API }
            - { pkg: github.com/parlor-games/parlor/service/internal/store, desc: the gateway knows only the API }
        queries:
          files: ["**/service/internal/queries/**", "!$test"]
          deny:
            - { pkg: github.com/parlor-games/parlor/service/internal/doors, desc: it is a higher layer }
        training:
          files: ["**/service/internal/env/**", "!$test"]
          deny:
            - { pkg: github.com/parlor-games/parlor/service/internal/doors, desc: it is a higher layer }
            - { pkg: github.com/parlor-games/parlor/service/internal/queries, desc: training knows no session }
            - { pkg: github.com/parlor-games/parlor/service/internal/referee, desc: training knows no session }
            - { pkg: github.com/parlor-games/parlor/service/internal/store, desc: training knows no session }
        referee:
          files: ["**/service/internal/referee/**", "!$test"]
          deny:
            - { pkg: github.com/parlor-games/parlor/service/internal/doors, desc: it is a higher layer }
            - { pkg: github.com/parlor-games/parlor/service/internal/queries, desc: it is a higher layer }
            - { pkg: github.com/parlor-games/parlor/service/internal/env, desc: it is a higher layer }
            - { pkg: github.com/parlor-games/parlor/engines/, desc: the referee names no game }
            - { pkg: github.com/parlor-games/parlor/service/internal/store/, desc: the referee knows only the store's interface }
            - { pkg: google.golang.org/grpc, desc: the referee knows no transport }
        store:
          files: ["**/service/internal/store/**", "!$test"]
          deny:
            - { pkg: github.com/parlor-games/parlor/service/internal/doors, desc: it is a higher layer }
            - { pkg: github.com/parlor-games/parlor/service/internal/queries, desc: it is a higher layer }
            - { pkg: github.com/parlor-games/parlor/service/internal/env, desc: it is a higher layer }
            - { pkg: github.com/parlor-games/parlor/service/internal/referee, desc: it is a higher layer }
            - { pkg: github.com/parlor-games/parlor/engines, desc: a store holds bytes }
        base:
          files: ["**/service/internal/base/**", "!$test"]
          deny:
            - { pkg: github.com/parlor-games/parlor/service/internal/doors, desc: it is a higher layer }
            - { pkg: github.com/parlor-games/parlor/service/internal/queries, desc: it is a higher layer }
            - { pkg: github.com/parlor-games/parlor/service/internal/env, desc: it is a higher layer }
            - { pkg: github.com/parlor-games/parlor/service/internal/referee, desc: it is a higher layer }
            - { pkg: github.com/parlor-games/parlor/service/internal/store, desc: it is a higher layer }
        shared:
          files: ["${config-path}/internal/**", "!$test"]
          deny:
            - { pkg: github.com/parlor-games/parlor/service, desc: the server stands on it }
            - { pkg: github.com/parlor-games/parlor/clients, desc: the clients stand on it }
        product:
          files: ["$all", "!${config-path}/tests/**", "!**/cmd/internal/load/**", "!$test"]
          deny:
            - { pkg: github.com/parlor-games/parlor/tests, desc: it is for tests and benchmarks }
        libraries:
          files: ["**/{clients,engines,service}/**"]
          deny:
            - { pkg: github.com/parlor-games/parlor/cmd, desc: the commands stand on them }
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
