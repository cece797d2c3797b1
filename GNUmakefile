GOLANGCI_VERSION := 2.12.2
CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/runshim-dev
GOLANGCI_DIR := $(CACHE)/golangci-lint-$(GOLANGCI_VERSION)
GOLANGCI := $(GOLANGCI_DIR)/bin/golangci-lint
EXE := $(shell go env GOEXE)
FUZZTIME := 30s
SEED := 100
SEEDS := 60
CHECKS := 50000

.PHONY: build test demo lint docs dist bench soak fuzz clean

build:
	CGO_ENABLED=0 go build -trimpath -buildvcs=false -ldflags='-s -w -buildid=$(if $(VERSION), -X runshim/internal/version.version=$(VERSION))' -o bin/runshim$(EXE) .
	ln -f bin/runshim$(EXE) bin/terraform-provider-google$(EXE)
	ln -f bin/runshim$(EXE) bin/terraform-provider-google-beta$(EXE)

# The acceptance tests build runshim themselves, which go's test cache cannot see.
test:
	go test $$(go list ./... | grep -v -e /acctest -e /shim)
	go test -race ./shim/...
	go test -count=1 -timeout 40m ./acctest/...

demo:
	@go run ./acctest/demo

lint: $(GOLANGCI)
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "run gofmt -w on: $$unformatted"; exit 1; }
	go build ./...
	go vet ./...
	$(GOLANGCI) run ./...

# conda-forge's build where micromamba is at hand, as compiling takes minutes.
$(GOLANGCI):
	if command -v micromamba >/dev/null; then \
		micromamba create -q -y --no-deps --override-channels -c conda-forge -p $(GOLANGCI_DIR) golangci-lint=$(GOLANGCI_VERSION); \
	else \
		GOBIN=$(GOLANGCI_DIR)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_VERSION); \
	fi

docs:
	go run . rules --markdown > docs/rules.md

dist:
	go run ./internal/dist

bench:
	@go run ./acctest/bench
	go test -run '^$$' -bench Plan ./normalize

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
