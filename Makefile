PREFIX ?= /usr/local
VERSION := $(shell cut -s -d '"' -f 2 Sources/AggKit/Version.swift)
PLUGINS := $(addprefix agg-source-,bluesky lemmy lobsters mastodon)
RELEASE := swift build -c release --static-swift-stdlib
BIN := .build/release
ROOT = $(DESTDIR)$(PREFIX)
CODE := Package.swift Sources Plugins Tests
PYTHON := Plugins/Templates/python/plugin.py

# Each need is a Debian package, then the pkg-config name or the program that shows it is there.
BUILD_NEEDS := pkg-config=pkg-config libcurl4-openssl-dev=libcurl libxml2-dev=libxml-2.0 libsqlite3-dev=sqlite3 \
	libncurses-dev=ncursesw libcmark-dev=libcmark
TOOL_NEEDS := $(BUILD_NEEDS) libssl-dev=libssl openssl=/usr/bin/openssl
TEST_NEEDS := $(TOOL_NEEDS) tmux=tmux xdg-utils=xdg-open libglib2.0-bin=/usr/bin/gio python3=python3

define need
@missing=; for pair in $(1); do \
	case $$pair in *-dev=*) probe="pkg-config --exists";; *) probe="command -v";; esac; \
	$$probe "$${pair#*=}" >/dev/null 2>&1 || missing="$$missing $${pair%=*}"; done; \
[ -n "$$missing" ] || exit 0; \
command -v apt-get >/dev/null || { echo "Install your system's equivalents of:$$missing" >&2; exit 1; }; \
[ "$$(id -u)" = 0 ] || sudo=sudo; \
$$sudo apt-get update -qq >&2 && $$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y $$missing >&2
endef

.PHONY: run build tools demo test lint format sanitize fuzz bench screenshots install uninstall deb need

run: build
	@$(BIN)/agg $(ARGS) || { status=$$?; echo 'Without a network, `make demo` shows agg on sample content.' >&2; exit $$status; }

build:
	$(call need,$(BUILD_NEEDS))
	@for product in agg $(PLUGINS); do $(RELEASE) --product $$product >&2 || exit; done

tools: build
	$(call need,$(TOOL_NEEDS))
	@$(RELEASE) --product agg-dev >&2

demo: tools
	@$(BIN)/agg-dev demo $(ARGS)

test:
	$(call need,$(TEST_NEEDS))
	swift test $(ARGS)

lint:
	$(call need,flake8=/usr/bin/flake8 mypy=/usr/bin/mypy shellcheck=shellcheck)
	swift format lint --strict --parallel --recursive $(CODE)
	/usr/bin/flake8 --max-line-length 120 $(PYTHON)
	/usr/bin/mypy --strict --cache-dir .build/mypy $(PYTHON)
	shellcheck .ci/run

format:
	swift format --in-place --parallel --recursive $(CODE)

# Installs NEEDS, which has the form of BUILD_NEEDS.
need:
	$(call need,$(NEEDS))
