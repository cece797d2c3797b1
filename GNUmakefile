CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/runshim-dev
GOLANGCI := $(CACHE)/golangci-lint-2.12.2/bin/golangci-lint
GORELEASER := $(CACHE)/goreleaser-2.11.2/bin/goreleaser
GOTESTSUM := $(CACHE)/gotestsum-1.13.0/bin/gotestsum
BIN := bin
EXE := $(shell go env GOEXE)
PARALLEL := $(shell expr $$(getconf _NPROCESSORS_ONLN) + 1)
FUZZTIME := 30s
SEED := 100
SEEDS := 60
CHECKS := 50000

# How build and dist compile runshim. Lock files hold the program's hash, so
# every setting is fixed that could make two people's builds differ.
export RELEASE = $(patsubst v%,%,$(or $(VERSION),$(shell git describe --tags --always --dirty --abbrev=12 2>/dev/null),dev))
BUILD_ENV := CGO_ENABLED=0 GOAMD64=v1 GOARM64=v8.0 GOFIPS140=off GOEXPERIMENT= GOWORK=off GOFLAGS='-mod=readonly -trimpath -buildvcs=false'
LINK_FLAGS := -s -w -buildid= -X runshim/internal/version.version=$$RELEASE

UNIT = $(shell go list ./... | grep -v /acctest)

.PHONY: build quick test test-all live demo lint docs dist bench soak fuzz clean valid-version

build: valid-version
	$(BUILD_ENV) go build -ldflags="$(LINK_FLAGS)" -o "$(BIN)/runshim$(EXE)" .
	ln -f "$(BIN)/runshim$(EXE)" "$(BIN)/terraform-provider-google$(EXE)"
	ln -f "$(BIN)/runshim$(EXE)" "$(BIN)/terraform-provider-google-beta$(EXE)"

quick: $(GOTESTSUM)
	@$(GOTESTSUM) --format-hide-empty-pkg -- -short $(UNIT)

# The acceptance tests build runshim themselves, which go's test cache cannot see.
# They often wait for a provider, so more of them run at once than there are cores.
# The race detector would spend half a minute on copying the largest message.
test: SHORT := -short
test test-all: $(GOTESTSUM)
	@$(GOTESTSUM) --format-hide-empty-pkg -- $(SHORT) $(UNIT)
	@$(GOTESTSUM) -- $(SHORT) -race -skip HundredMegabytes ./shim/...
	@$(GOTESTSUM) --format testname -- $(SHORT) -count=1 -timeout 60m -parallel $(PARALLEL) ./acctest/...

# PROJECT and REGION reach the program through the environment, so the shell does not read them.
live:
	@go run ./acctest/live -project "$$PROJECT" -region "$$REGION"

demo:
	@go run ./acctest/demo

lint: $(GOLANGCI)
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "run gofmt -w on: $$unformatted"; exit 1; }
	go build ./...
	go vet ./...
	$(GOLANGCI) run ./...

docs:
	go run . rules --markdown > docs/rules.md

dist: valid-version $(GORELEASER)
	rm -f dist/runshim_*.tar.gz dist/runshim_*.zip dist/SHA256SUMS
	$(BUILD_ENV) TZ=UTC LINK_FLAGS="$(LINK_FLAGS)" $(GORELEASER) release --snapshot --clean
	mv dist/work/runshim_*.tar.gz dist/work/runshim_*.zip dist/work/SHA256SUMS dist/
	rm -r dist/work

valid-version:
	@case "$$RELEASE" in [!0-9A-Za-z]* | *[!0-9A-Za-z.+-]* | '') \
		printf 'The version "%s" must start with a letter or digit, and may also hold dots, plus signs and dashes: set VERSION.\n' "$$RELEASE" >&2; exit 1;; \
	esac

bench: build
	@go run ./acctest/bench -runshim "$(BIN)/runshim$(EXE)"
	go test -run '^$$' -bench . ./normalize ./shim

soak:
	go test -count=1 -timeout 0 ./normalize -rapid.checks=$(CHECKS) -rapid.seed=$(SEED)
	go test -count=1 -timeout 0 ./acctest/trust -v -run Differential -seed=$(SEED) -seeds=$(SEEDS)

# go fuzzes one target at a time.
fuzz:
	@set -e; for file in $$(grep -rl --include='*_test.go' '^func Fuzz' .); do \
		for target in $$(sed -n 's/^func \(Fuzz[A-Za-z]*\).*/\1/p' $$file); do \
			echo "$$target in $$(dirname $$file)"; \
			go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) $$(dirname $$file); \
		done; \
	done

clean:
	rm -rf bin dist

# $(call fetch,NAME,VERSION,GO_PACKAGE) takes conda-forge's build where micromamba is at hand, as compiling takes minutes.
fetch = if command -v micromamba >/dev/null; then \
		micromamba create -q -y --no-deps --override-channels -c conda-forge -p $(CACHE)/$1-$2 $1=$2; \
	else \
		GOBIN=$(@D) go install $3@v$2; \
	fi

$(CACHE)/golangci-lint-%/bin/golangci-lint:
	$(call fetch,golangci-lint,$*,github.com/golangci/golangci-lint/v2/cmd/golangci-lint)

$(CACHE)/goreleaser-%/bin/goreleaser:
	$(call fetch,goreleaser,$*,github.com/goreleaser/goreleaser/v2)

$(CACHE)/gotestsum-%/bin/gotestsum:
	GOBIN=$(@D) go install gotest.tools/gotestsum@v$*
