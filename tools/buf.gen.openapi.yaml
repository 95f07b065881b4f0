# Only protoc-gen-openapiv2 reads http.yaml; ./openapi3 converts what it writes.
version: v2
inputs:
  - directory: proto
    paths:
      - proto/parlor/v1
    exclude_paths:
      - proto/parlor/v1/env_service.proto # gRPC only
plugins:
  - local: protoc-gen-openapiv2
    strategy: all
    out: .
    opt:
      - grpc_api_configuration=proto/parlor/v1/http.yaml
      - allow_merge=true
      - merge_file_name=parlor
      - openapi_naming_strategy=fqn
      - simple_operation_ids=true
      - use_allof_for_refs=true
