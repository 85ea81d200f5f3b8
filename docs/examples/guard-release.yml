# Checks a release branch before it is released: gh workflow run release.yml --ref release/1.0
# The job summary lists what is missing, open or reverted, each with its command.
name: Release
on:
  workflow_dispatch:
permissions:
  contents: read
  pull-requests: read
  issues: read
jobs:
  backports:
    runs-on: ubuntu-latest
    steps:
      - uses: org/backport-action@v1
        with:
          mode: status
          target: ${{ github.ref_name }}
          maintained: release/* # also shows what an older release has and this one lacks
          candidates: (?i)^fix
          check: true
  release:
    needs: backports
    runs-on: ubuntu-latest
    steps:
      - run: echo "Your release steps go here, with the permissions that they need."
