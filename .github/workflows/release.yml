# gh workflow run release.yml -f version=v1.2.3
#
# The steps of a release are in internal/tools/release. After a failure, re-run the failed job.
name: Release
run-name: Release ${{ inputs.version }}

on:
  workflow_dispatch:
    inputs:
      version:
        description: The version to release, such as v1.2.3 or v1.2.3-rc.1
        required: true
        type: string

permissions: {}

# One at a time, so that each release sees the tags of the one before.
concurrency:
  group: release
  queue: max

jobs:
  check:
    uses: ./.github/workflows/ci.yml
    permissions:
      contents: read

  publish:
    needs: check
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write # the tags and the release page
      packages: write # the image
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: true # git pushes the tags
          # The workflow's own token cannot move a tag across a change to a workflow file.
          token: ${{ secrets.RELEASE_TOKEN || github.token }}
      - uses: actions/setup-go@v7
        with:
          go-version: "1.26"
          check-latest: true
          cache: false # nothing that another run wrote goes into a release
      - uses: docker/setup-qemu-action@v4 # for the package step of the arm64 image
        with:
          platforms: arm64
          cache-image: false
      - uses: docker/setup-buildx-action@v4
      - uses: docker/login-action@v4
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - run: go run ./internal/tools/release "$VERSION"
        env:
          VERSION: ${{ inputs.version }}
          GH_TOKEN: ${{ secrets.RELEASE_TOKEN || github.token }}
