# BUILD_IMAGE needs Go and sh. RUNTIME_IMAGE needs git 2.39 or newer and CA certificates.
# Each defaults to a stage below, because Dependabot updates only a tag that is written in a FROM.
ARG BUILD_IMAGE=default-build-image
ARG RUNTIME_IMAGE=default-runtime-image

# Go cross-compiles, so it needs no emulation. Only BuildKit sets BUILDPLATFORM and TARGETARCH,
# and a runner may build without it: "linux" and an empty GOARCH then mean the host's.
FROM --platform=${BUILDPLATFORM:-linux} golang:1.26-alpine AS default-build-image

FROM alpine:3.24 AS default-runtime-image
RUN apk add --no-cache ca-certificates git

FROM ${BUILD_IMAGE} AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
ARG VERSION
RUN CGO_ENABLED=0 GOARCH="${TARGETARCH}" \
    go build -trimpath -ldflags "-s -w -X main.version=${VERSION}" -o /out/backport-action .

# No USER and no WORKDIR: the runner's files are writable only by root, and it sets the folder itself.
FROM ${RUNTIME_IMAGE}
COPY --from=build /out/backport-action /usr/local/bin/backport-action
ENTRYPOINT ["/usr/local/bin/backport-action"]
