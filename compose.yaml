# Two equal replicas on PostgreSQL, behind nginx.
#
#   echo "POSTGRES_PASSWORD=$(openssl rand -hex 16)" > .env
#   docker compose up --build
#
# REST and the web client are then at localhost:8080, and gRPC at localhost:9090.
# To serve other machines too, add PUBLISH_ON=0.0.0.0 to .env.

name: parlor

x-replica: &replica
  build: .
  restart: unless-stopped
  read_only: true
  # For the seat tokens of `parlor play`.
  tmpfs: ["/tmp:mode=1777"]
  cap_drop: [ALL]
  environment:
    PARLOR_STORE: postgres://parlor@postgres/parlor?sslmode=disable
    # Apart from the URL, so that it may hold any character.
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?put a password of your own in .env}
    PARLOR_API_KEY: ${PARLOR_API_KEY:-}
    PARLOR_CORS_ORIGINS: ${PARLOR_CORS_ORIGINS:-}
    # nginx passes any Host on. Until the ports are published, a name other than
    # localhost can only be a page's own, pointed here by DNS rebinding.
    PARLOR_ALLOWED_HOSTS: ${PARLOR_ALLOWED_HOSTS:-localhost,${PUBLISH_ON:+*}}
    # Give a number to let anyone train without the API key.
    PARLOR_ENV_WORKERS: ${PARLOR_ENV_WORKERS:-}
    # Else every client would share the proxy's rate limit.
    PARLOR_TRUSTED_PROXIES: &proxy-address 172.29.86.10
    # Reachable inside the network only.
    PARLOR_METRICS: 0.0.0.0:9100
  depends_on:
    postgres: { condition: service_healthy }

services:
  # The addresses are fixed, since nginx looks a name up only as it starts.
  parlor-1:
    <<: *replica
    networks:
      default: { ipv4_address: 172.29.86.11 }

  parlor-2:
    <<: *replica
    networks:
      default: { ipv4_address: 172.29.86.12 }

  proxy:
    image: nginx:1.28-alpine
    restart: unless-stopped
    volumes:
      - ./deploy/nginx.conf:/etc/nginx/nginx.conf:ro
    ports:
      - ${PUBLISH_ON:-127.0.0.1}:8080:8080
      - ${PUBLISH_ON:-127.0.0.1}:9090:9090
    networks:
      default: { ipv4_address: *proxy-address }
    depends_on:
      parlor-1: { condition: service_healthy }
      parlor-2: { condition: service_healthy }

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: parlor
      POSTGRES_PASSWORD: *password
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which the image's first, temporary server does not listen on.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=parlor]
      interval: 2s
      retries: 30

networks:
  default:
    ipam:
      config:
        # Other containers take addresses from the upper half.
        - subnet: 172.29.86.0/24
          ip_range: 172.29.86.128/25

volumes:
  postgres:
