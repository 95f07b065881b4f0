version: v2
modules:
  - path: proto
lint:
  use:
    - STANDARD
    - COMMENT_ENUM
    - COMMENT_ENUM_VALUE
    - COMMENT_FIELD
    - COMMENT_MESSAGE
    - COMMENT_RPC
    - COMMENT_SERVICE
  except:
    # Enums are nested in their message, so that JSON says "ACTIVE", not "STATUS_ACTIVE".
    - ENUM_VALUE_PREFIX
  ignore_only:
    # WatchSession streams Frame, the same message that Play carries.
    RPC_RESPONSE_STANDARD_NAME:
      - proto/parlor/v1/session_service.proto
breaking:
  use:
    - FILE
