VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
BUILD := go build -ldflags "-X towpath/solver.version=$(VERSION)"
NPM_BIN := .ci/node_modules/.bin
export CGO_ENABLED := 0

.PHONY: build run test race lint lint-go lint-js generate vendor clean

build:
	$(BUILD) -o bin/towpath ./cmd/web

run: build
	bin/towpath serve $(ARGS)

test:
	go test ./...
	@[ -n "$$TOWPATH_CORPUS" ] || echo "Skipped the tests on the contest's own maps and games: TOWPATH_CORPUS is not set."

race:
	CGO_ENABLED=1 go test -race -short ./...

lint: lint-go lint-js

lint-go:
	go tool templ generate -check -path web
	go tool -modfile=.ci/lint.mod golangci-lint run ./...

lint-js: $(NPM_BIN)
	$(NPM_BIN)/biome ci --error-on-warnings .
	$(NPM_BIN)/tsc -p .ci/tsconfig.json

generate:
	go tool templ generate -path web

vendor: $(NPM_BIN)
	cd .ci && node vendor.mjs

$(NPM_BIN): .ci/package-lock.json
	cd .ci && npm ci --no-audit --no-fund
	@touch $@

clean:
	rm -rf bin dist
