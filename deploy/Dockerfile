# Build from the root of the repository:
#   docker build --file deploy/Dockerfile --tag carom-server:0.1.0 .
# Add --build-arg LEVELS=FOLDER for your own maps, which must be within the build context.
FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --locked --release --package carom-server

FROM debian:bookworm-slim
COPY --from=build /src/target/release/carom-server /usr/local/bin/carom-server
ARG LEVELS=levels/maps
COPY ${LEVELS} /usr/share/carom/levels
# A number, so that Kubernetes can tell that it is not root.
USER 65532:65532
# On these addresses the server starts only with CAROM_TOKEN_KEYS or CAROM_OPEN.
ENV CAROM_LISTEN=0.0.0.0:4747 CAROM_HTTP=0.0.0.0:4747 CAROM_LOG_FORMAT=json
# The TCP port carries both HTTP and WebSocket.
EXPOSE 4747/udp 4747/tcp
ENTRYPOINT ["carom-server"]
