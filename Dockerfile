# docker build -t parlor .
# docker run -p 127.0.0.1:8080:8080 -p 127.0.0.1:9090:9090 -v parlor-data:/data parlor

# Any image with Go and CA certificates will do.
ARG BUILDER=golang:1.26

FROM --platform=$BUILDPLATFORM $BUILDER AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION TARGETOS TARGETARCH
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -tags grpcnotrace \
      -ldflags "-s -w -X github.com/parlor-games/parlor/internal/version.release=$VERSION" \
      -o /out/bin/ ./cmd/parlord ./cmd/parlor \
 && mkdir -p /out/data /out/root/tmp && chmod 1777 /out/root/tmp

FROM scratch
LABEL org.opencontainers.image.title="Parlor" \
      org.opencontainers.image.source="https://github.com/parlor-games/parlor"
# For PostgreSQL over TLS.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/bin/ /usr/local/bin/
# /tmp, where `parlor` keeps its seat tokens.
COPY --from=build /out/root/ /
# A new volume takes its owner from this folder.
COPY --from=build --chown=65532:65532 /out/data/ /data/

USER 65532:65532
ENV PATH=/usr/local/bin \
    XDG_CONFIG_HOME=/tmp \
    PARLOR_GRPC=0.0.0.0:9090 \
    PARLOR_HTTP=0.0.0.0:8080 \
    PARLOR_STORE=/data
VOLUME /data
EXPOSE 8080 9090
HEALTHCHECK --interval=10s --timeout=5s --start-period=10s CMD ["parlord", "health"]
ENTRYPOINT ["parlord"]
