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
    out: proto
    opt:
      - paths=source_relative
      - grpc_api_configuration=proto/parlor/v1/http.yaml
