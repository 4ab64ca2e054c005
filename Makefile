PREFIX ?= /usr/local
VERSION := $(shell cut -s -d '"' -f 2 Sources/Kit/AggKit/Version.swift)
PLUGINS := $(addprefix agg-source-,bluesky lemmy lobsters mastodon)
# The parts to leave out, together with the libraries that they need: `pictures`, `server` or both.
WITHOUT ?=
$(if $(filter-out pictures server,$(WITHOUT)),$(error WITHOUT takes `pictures`, `server` or both))
with = $(if $(filter $(1),$(WITHOUT)),,$(2))
# All that is installed in libexec.
COMPANIONS := $(PLUGINS) $(call with,pictures,agg-picture) $(call with,server,agg-serve)
# The toolchain's own linker. It is quicker than gold, which also warns of a function in Swift's static Foundation.
LINKER := -Xswiftc -use-ld=lld
RELEASE := swift build -c release --static-swift-stdlib $(LINKER)
SHARED := swift build -c release --scratch-path .build/shared -Xswiftc -no-toolchain-stdlib-rpath
RUNTIME = $(shell swiftc -print-target-info | sed -n 's/.*"runtimeResourcePath": "\(.*\)".*/\1/p')/linux
# The second flag refuses an import of a target that Package.swift does not lead to, even through another.
STRICT := -Xswiftc -warnings-as-errors --explicit-target-dependency-import-check error $(LINKER)
BIN := .build/release
ROOT = $(DESTDIR)$(PREFIX)
MANUAL := share/man/man1/agg.1
BASH := share/bash-completion/completions/agg
ZSH := share/zsh/site-functions/_agg
FISH := share/fish/vendor_completions.d/agg.fish
FUZZ_SECONDS ?= 30
CODE := Package.swift Sources Plugins Tests
CHECKS := Sources/Development/Checks
PYTHON := Plugins/Templates/python/plugin.py $(wildcard $(CHECKS)/*.py)
# The service worker has other globals than a page, so its types are checked apart.
WORKER_SCRIPTS := $(wildcard Sources/FrontEnds/WebAssets/Scripts/worker*.js)
PAGE_SCRIPTS := $(filter-out $(WORKER_SCRIPTS),$(wildcard Sources/FrontEnds/WebAssets/Scripts/*.js))
TSC := /usr/bin/tsc --allowJs --checkJs --noEmit --strict --skipLibCheck --target es2022 --module es2022 \
	$(CHECKS)/browser.d.ts
CLIENT_TESTS := Tests/Clients
# Playwright, axe-core and the driver of Firefox, which Debian does not have.
PLAYWRIGHT := .build/playwright
BIOME := $(or $(shell command -v biome),.build/biome/bin/biome)
PARSERS := Sources/System/CParsers
PATTERNS := Sources/System/CPatterns
SANDBOX := Sources/System/CSandbox
PICTURE_SHIM := Sources/System/CPictures/shim.h
COVERAGE := .build/coverage
# agg leaves by _exit or a signal, so its counters must go to the file as it runs: LLVM's continuous mode.
COUNTING := -Xswiftc -profile-generate -Xswiftc -profile-coverage-mapping -Xswiftc -Xllvm -Xswiftc -runtime-counter-relocation
# The LLVM tools beside the compiler, since a system's own may not read its profiles.
LLVM = $(RUNTIME)/../../../bin
# Swift Testing otherwise starts every test at once, and those that wait for a real program starve past its time limit.
export SWT_EXPERIMENTAL_MAXIMUM_PARALLELIZATION_WIDTH ?= 16

# Each need is a Debian package, then the pkg-config name, the file or the program that shows it is there.
CORE_NEEDS := pkg-config=pkg-config libcurl4-openssl-dev=libcurl libxml2-dev=libxml-2.0 libsqlite3-dev=sqlite3 \
	libncurses-dev=ncursesw libgumbo-dev=gumbo libutf8proc-dev=libutf8proc libre2-dev=re2 \
	libcmark-gfm-dev=libcmark-gfm libcmark-gfm-extensions-dev=/usr/include/cmark-gfm-core-extensions.h \
	libzstd-dev=libzstd libseccomp-dev=libseccomp libarchive-dev=libarchive libcsv-dev=/usr/include/csv.h
PICTURE_NEEDS := libchafa-dev=chafa libturbojpeg0-dev=libturbojpeg libpng-dev=libpng libgif-dev=/usr/include/gif_lib.h \
	libwebp-dev=libwebpdemux libglib2.0-dev=glib-2.0
SERVER_NEEDS := libmicrohttpd-dev=libmicrohttpd libsodium-dev=libsodium libgnutls28-dev=gnutls \
	libqrencode-dev=libqrencode zlib1g-dev=zlib
BUILD_NEEDS := $(CORE_NEEDS) $(call with,pictures,$(PICTURE_NEEDS)) $(call with,server,$(SERVER_NEEDS))
TOOL_NEEDS := $(BUILD_NEEDS) libssl-dev=libssl openssl=/usr/bin/openssl
TEST_NEEDS := $(TOOL_NEEDS) tmux=tmux xdg-utils=xdg-open libglib2.0-bin=/usr/bin/gio python3=python3 \
	zsh=zsh fish=fish newsboat=newsboat sqlite3=sqlite3 faketime=faketime curl=curl iproute2=ip poppler-utils=pdftotext
CLIENT_NEEDS = $(BROWSER_NEEDS) firefox-esr=firefox-esr newsboat=newsboat rssguard=rssguard tmux=tmux
BROWSER_NEEDS := chromium=/usr/bin/chromium python3-venv=/usr/share/doc/python3-venv fonts-inter=/usr/share/doc/fonts-inter
# The libraries that are linked into the programs, each with the Debian package that holds its notice.
LINKED_LIBRARIES := cmark-gfm=libcmark-gfm-dev gumbo=libgumbo-dev libseccomp=libseccomp-dev ncurses=libncurses-dev \
	re2=libre2-dev sqlite=libsqlite3-dev utf8proc=libutf8proc-dev zstd=libzstd-dev
# The package of the libxml2 that agg opens. It is not linked, so dpkg-shlibdeps does not see it.
XML_PACKAGE = $(shell pkg-config --atleast-version 2.14 libxml-2.0 && echo libxml2-16 || echo libxml2)
# What an import opens for archives and for CSV.
IMPORT_PACKAGES := libarchive13, libcsv3
# What agg-picture loads. All else works without them. Debian and Ubuntu name TurboJPEG's package differently.
PICTURE_PACKAGES := libchafa0, libgif7, libpng16-16, libturbojpeg0 | libturbojpeg, libwebp7, libwebpdemux2
# What agg-serve loads, likewise.
SERVER_PACKAGES := libgnutls30, libmicrohttpd12, libqrencode4, libsodium23

define need
@missing=; for pair in $(1); do \
	case $$pair in *.h | */doc/*) probe="test -e";; *-dev=*) probe="pkg-config --exists";; *) probe="command -v";; esac; \
	$$probe "$${pair#*=}" >/dev/null 2>&1 || missing="$$missing $${pair%=*}"; done; \
[ -n "$$missing" ] || exit 0; \
command -v apt-get >/dev/null || { echo "Install your system's equivalents of:$$missing" >&2; exit 1; }; \
[ "$$(id -u)" = 0 ] || sudo=sudo; \
$$sudo apt-get update -qq >&2 && $$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y $$missing >&2
endef

generate = AGG_HOME=.build/home $(BIN)/agg $(1) >.build/generated && install -Dm644 .build/generated "$(ROOT)/$(2)"

.PHONY: run build tools demo test test-release test-clients coverage lint format sanitize fuzz bench screenshots install uninstall deb need

run: build
	@$(BIN)/agg $(ARGS) || { status=$$?; echo 'Without a network, `make demo` shows agg on sample content.' >&2; exit $$status; }

# One build of everything keeps the cores busier than one for each program.
build:
	$(call need,$(BUILD_NEEDS))
ifeq ($(WITHOUT),)
	@AGG_BUILD=programs $(RELEASE) >&2
else
	@for product in agg $(COMPANIONS); do AGG_BUILD=programs $(RELEASE) --product $$product >&2 || exit; done
endif

tools:
	$(call need,$(TOOL_NEEDS))
	@AGG_BUILD=tools $(RELEASE) >&2

demo: tools
	@$(BIN)/agg-dev demo $(ARGS)

test:
	$(call need,$(TEST_NEEDS))
	swift test $(STRICT) $(ARGS)

# The optimiser has faults of its own, so the programs that ship are tested too.
test-release: build
	$(call need,$(TEST_NEEDS))
	@$(RELEASE) --product agg-source-board >&2
	AGG_PROGRAMS="$$(realpath $(BIN))" swift test $(STRICT) --filter EndToEndTests; status=$$?; rm $(BIN)/agg-source-board; exit $$status

test-clients: tools $(PLAYWRIGHT)/ready
	$(call need,$(CLIENT_NEEDS))
	$(BIN)/agg-dev demo shell $(PLAYWRIGHT)/bin/python -B -m pytest -q -p no:cacheprovider $(CLIENT_TESTS) $(ARGS)

$(PLAYWRIGHT)/ready: $(CLIENT_TESTS)/requirements.txt
	$(call need,$(BROWSER_NEEDS))
	python3 -m venv $(PLAYWRIGHT) && $(PLAYWRIGHT)/bin/pip install -q -r $< && touch $@

.build/biome/bin/biome:
	@command -v micromamba >/dev/null || { echo "Put Biome 2 on your PATH, or micromamba to fetch it with." >&2; exit 1; }
	micromamba create -q -y -p "$(CURDIR)/.build/biome" -c conda-forge biome=2.4

coverage:
	$(call need,$(TEST_NEEDS))
	swift build --build-tests --scratch-path $(COVERAGE) $(COUNTING)
	rm -rf $(COVERAGE)/counts
	LLVM_PROFILE_FILE='$(CURDIR)/$(COVERAGE)/counts/%c%m.profraw' swift test --skip-build --scratch-path $(COVERAGE)
	$(LLVM)/llvm-profdata merge -sparse -o $(COVERAGE)/all.profdata $(COVERAGE)/counts/*.profraw
	$(LLVM)/llvm-cov export -summary-only -instr-profile $(COVERAGE)/all.profdata $(COVERAGE)/debug/*.xctest \
		$(addprefix -object $(COVERAGE)/debug/,agg $(COMPANIONS)) | python3 $(CHECKS)/coverage.py 90 Host Library Transport

lint: $(BIOME)
	$(call need,node-typescript=/usr/bin/tsc flake8=/usr/bin/flake8 mypy=/usr/bin/mypy shellcheck=shellcheck cppcheck=cppcheck $(BUILD_NEEDS))
	@# The compiler hides the host's library from front ends, but would let them import its module and open their own.
	! grep -rnE 'import +([a-z]+ +)?(Library|C?SQLite)\b' Sources/FrontEnds Sources/Programs
	@# Each top-level type has a name of its own, so that a search for it finds one thing.
	! grep -rhoE '^((package|public|final|indirect) )*(struct|class|enum|actor|protocol|typealias) \w+' --include='*.swift' \
		--exclude-dir=Templates Sources Plugins | sed 's/.* //' | sort | uniq -d | grep .
	swift format lint --strict --parallel --recursive $(CODE)
	/usr/bin/flake8 --max-line-length 120 $(PYTHON) $(CLIENT_TESTS)
	/usr/bin/mypy --strict --cache-dir .build/mypy $(PYTHON)
	$(BIOME) ci --error-on-warnings
	$(TSC) --lib es2022,dom,dom.iterable $(PAGE_SCRIPTS)
	$(TSC) --lib es2022,webworker $(WORKER_SCRIPTS)
	shellcheck .ci/run
	$(LLVM)/clang -fsyntax-only -Wall -Wextra -Werror -I $(PARSERS)/include $(PARSERS)/*.c
	cppcheck --quiet --error-exitcode=1 --enable=warning,style,portability -I $(PARSERS)/include $(PARSERS)
	$(LLVM)/clang -fsyntax-only -Wall -Wextra -Werror -I $(SANDBOX)/include $(SANDBOX)/*.c
	cppcheck --quiet --error-exitcode=1 --enable=warning,style,portability -I $(SANDBOX)/include $(SANDBOX)
	$(LLVM)/clang++ -fsyntax-only -Wall -Wextra -Werror -I $(PATTERNS)/include $(PATTERNS)/*.cpp
	cppcheck --quiet --error-exitcode=1 --enable=warning,style,portability -I $(PATTERNS)/include $(PATTERNS)
	$(LLVM)/clang -fsyntax-only -Wall -Wextra -Werror $$(pkg-config --cflags chafa) -include $(PICTURE_SHIM) -x c /dev/null
	cppcheck --quiet --error-exitcode=1 --enable=warning,style,portability --language=c $(PICTURE_SHIM)

format: $(BIOME)
	swift format --in-place --parallel --recursive $(CODE)
	$(BIOME) check --write

sanitize:
	$(call need,$(TEST_NEEDS))
	ASAN_OPTIONS=detect_leaks=0 swift test --scratch-path .build/address --sanitize address $(ARGS)
	TSAN_OPTIONS="suppressions='$(CURDIR)/Sources/Development/thread-sanitizer.supp'" swift test --scratch-path .build/thread --sanitize thread $(ARGS)

# An input that crashes is left in .build/fuzz, and belongs in a test.
fuzz:
	$(call need,$(BUILD_NEEDS))
	AGG_FUZZ=1 swift build -c release --scratch-path .build/fuzz --product agg-fuzz -Xswiftc -sanitize=fuzzer,address
	cd .build/fuzz && for target in $$(release/agg-fuzz); do mkdir -p corpus/$$target && \
		release/agg-fuzz $$target corpus/$$target -max_total_time=$(FUZZ_SECONDS) -max_len=8192 -timeout=10 \
			-detect_leaks=0 -verbosity=0 -print_final_stats=1 -print_funcs=0 || exit; done

bench: tools $(PLAYWRIGHT)/ready
	$(call need,$(BROWSER_NEEDS) time=/usr/bin/time curl=curl wrk=wrk sqlite3=sqlite3)
	@$(BIN)/agg-dev bench $(ARGS)

screenshots: tools $(PLAYWRIGHT)/ready
	$(call need,$(BROWSER_NEEDS) tmux=tmux librsvg2-bin=rsvg-convert fontconfig=fc-list)
	@for font in dejavu-core=DejaVuSansMono noto-cjk=NotoSansCJK symbola=Symbola; do \
		fc-list | grep -q "$${font#*=}" || $(MAKE) need NEEDS="fonts-$${font%=*}=missing" || exit; done
	$(BIN)/agg-dev screenshots .build/screenshots
	cp .build/screenshots/thread-150x34.png docs/reader.png
	$(BIN)/agg-dev demo shell $(PLAYWRIGHT)/bin/python -B $(CLIENT_TESTS)/screenshot.py docs/web.png

# agg holds its own Swift runtime, so as to start fast. The other programs share one copy, which saves over 35 MB.
install: build
	@for product in $(COMPANIONS); do $(SHARED) --product $$product >&2 || exit; done
	install -Ds $(BIN)/agg "$(ROOT)/bin/agg"
	install -Ds -t "$(ROOT)/libexec/agg" $(addprefix .build/shared/release/,$(COMPANIONS)) \
		$$(LD_LIBRARY_PATH="$(RUNTIME)" ldd $(addprefix .build/shared/release/,$(COMPANIONS)) | grep -o "$(RUNTIME)/[^ ]*" | sort -u)
	rm -rf "$(ROOT)/share/agg"
	for file in $$(find Sources/Kit Plugins/Templates -type f); do \
		install -Dm644 $$file "$(ROOT)/share/agg/kit/$$file" || exit; done
	install -Dm644 Plugins/Kit/Package.swift "$(ROOT)/share/agg/kit/Package.swift"
	install -Dm644 -t "$(ROOT)/share/doc/agg/docs" docs/*
	install -m644 README.md CHANGELOG.md CONTRIBUTING.md SECURITY.md LICENSE "$(ROOT)/share/doc/agg"
	install -Dm644 "$(RUNTIME)/../../../share/swift/LICENSE.txt" "$(ROOT)/share/doc/agg/notices/swift"
	@for pair in $(LINKED_LIBRARIES); do name=$${pair%=*}; \
		notice=$$(ls /usr/share/doc/$${pair#*=}/copyright /usr/share/licenses/$$name*/* 2>/dev/null | head -n 1); \
		if [ -n "$$notice" ]; then install -Dm644 "$$notice" "$(ROOT)/share/doc/agg/notices/$$name" || exit; \
		else echo "The licence of $$name was not found. Add it to share/doc/agg/notices before you distribute agg." >&2; fi; done
	$(call generate,man,$(MANUAL))
	$(call generate,completions bash,$(BASH))
	$(call generate,completions zsh,$(ZSH))
	$(call generate,completions fish,$(FISH))

uninstall:
	rm -rf $(foreach path,bin/agg libexec/agg share/agg share/doc/agg $(MANUAL) $(BASH) $(ZSH) $(FISH),"$(ROOT)/$(path)")

deb:
	$(call need,dpkg-dev=dpkg-shlibdeps)
	rm -rf .build/deb
	umask 022 && $(MAKE) install PREFIX=/usr DESTDIR=.build/deb/root ZSH=share/zsh/vendor-completions/_agg
	cd .build/deb && mkdir -m 755 debian root/DEBIAN && touch debian/control && printf '%s\n' \
		"Package: agg" "Version: $(VERSION)" "Architecture: $$(dpkg --print-architecture)" "Section: net" \
		"Priority: optional" "Maintainer: The agg authors" "Installed-Size: $$(du -sk root | cut -f 1)" \
		"Depends: libcurl4 (>= 7.68), $(XML_PACKAGE), $$(dpkg-shlibdeps -O root/usr/bin/agg | cut -d = -f 2-)" \
		"Recommends: ca-certificates, less, poppler-utils, xdg-utils, $(IMPORT_PACKAGES), $(PICTURE_PACKAGES), $(SERVER_PACKAGES)" \
		"Description: one timeline over Hacker News, any feed, and whatever plugins add" >root/DEBIAN/control
	dpkg-deb --root-owner-group --build .build/deb/root .build

# Installs NEEDS, which has the form of BUILD_NEEDS.
need:
	$(call need,$(NEEDS))
