# The standard linters check every line. .ci/run adds those under settings for lines that are newer than they are.
version: "2"
run:
  build-tags: [browser, interop, mpi]
linters:
  default: standard
  exclusions:
    rules:
      - {linters: [lll], path: 'example_test\.go', source: '^\t// '} # expected output cannot be wrapped
  settings:
    lll:
      line-length: 130
      tab-width: 4
    gocritic:
      enabled-checks: [initClause, nestingReduce]
    revive:
      enable-default-rules: true
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
