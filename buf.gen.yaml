version: v2
plugins:
  - local: protoc-gen-go
    out: proto
    opt: paths=source_relative
  - local: protoc-gen-go-grpc
    out: proto
    opt: paths=source_relative
  - local: protoc-gen-grpc-gateway
    strategy: all # it refuses routes of services that it was not given
    out: service/internal/doors/gateway/generated
    opt:
      - standalone=true # in a package of its own, so that Go clients do not import grpc-gateway
      - module=github.com/parlor-games/parlor/proto/parlor/v1
      - grpc_api_configuration=proto/parlor/v1/http.yaml
