# `make install` and `make uninstall`, under $(DESTDIR)$(PREFIX); `make dist`; `make deb`.

PREFIX ?= /usr/local
BINDIR = $(PREFIX)/bin
LIBDIR = $(PREFIX)/lib
INCLUDEDIR = $(PREFIX)/include
MANDIR = $(PREFIX)/share/man
COMPLETIONDIR = $(PREFIX)/share/bash-completion/completions
INSTALL = install
LDCONFIG = ldconfig
HEADERS := $(wildcard include/kpca/*.h)

# The loader finds a new library only once its cache is refreshed, which root alone may do.
REFRESH_LOADER = $(if $(DESTDIR),,@[ "$$(id -u)" != 0 ] || $(LDCONFIG) || true)

.PHONY: install uninstall
install: $(PROGRAM) libraries manual
	$(INSTALL) -D -m 755 $(PROGRAM) "$(DESTDIR)$(BINDIR)/kpca-repro"
	$(INSTALL) -D -m 644 $(BUILD)/kpca-repro.1 "$(DESTDIR)$(MANDIR)/man1/kpca-repro.1"
	$(INSTALL) -D -m 644 $(BUILD)/kpca-repro.bash "$(DESTDIR)$(COMPLETIONDIR)/kpca-repro"
	$(INSTALL) -D -m 644 -t "$(DESTDIR)$(INCLUDEDIR)/kpca" $(HEADERS)
	$(INSTALL) -D -m 644 $(BUILD)/libkpca.a "$(DESTDIR)$(LIBDIR)/libkpca.a"
	$(INSTALL) -D -m 644 $(BUILD)/$(SHARED_NAME) "$(DESTDIR)$(LIBDIR)/$(SHARED_NAME)"
	ln -sf $(SHARED_NAME) "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libkpca.so"
	sed -e "s|@PREFIX@|$(PREFIX)|" -e "s|@LIBDIR@|$(LIBDIR)|" -e "s|@INCLUDEDIR@|$(INCLUDEDIR)|" \
		-e "s|@VERSION@|$(VERSION)|" -e "s|@LIBS@|$(LIBRARY_LIBS)|" \
		scripts/packaging/kpca.pc.in \
		| $(INSTALL) -D -m 644 /dev/stdin "$(DESTDIR)$(LIBDIR)/pkgconfig/kpca.pc"
	$(REFRESH_LOADER)

uninstall:
	rm -f "$(DESTDIR)$(BINDIR)/kpca-repro" "$(DESTDIR)$(MANDIR)/man1/kpca-repro.1" \
		"$(DESTDIR)$(COMPLETIONDIR)/kpca-repro" \
		$(HEADERS:include/%="$(DESTDIR)$(INCLUDEDIR)/%") \
		$(patsubst %,"$(DESTDIR)$(LIBDIR)/%",libkpca.a libkpca.so $(SONAME) $(SHARED_NAME)) \
		"$(DESTDIR)$(LIBDIR)/pkgconfig/kpca.pc"
	[ ! -d "$(DESTDIR)$(INCLUDEDIR)/kpca" ] || \
		rmdir --ignore-fail-on-non-empty "$(DESTDIR)$(INCLUDEDIR)/kpca"
	$(REFRESH_LOADER)

# The tarball and the package are left in DISTDIR.
DISTDIR = .
DIST_NAME := kpca-repro-$(VERSION)
DIST_FILES = $(wildcard .ci .clang-format .clang-tidy .gitattributes .gitignore LICENSE Makefile \
	README.md data docs include pyproject.toml python results/reference scripts src tests)

.PHONY: dist deb
dist:
	tar --create --gzip --file "$(DISTDIR)/$(DIST_NAME).tar.gz" --sort=name --owner=0 --group=0 \
		--numeric-owner --exclude=__pycache__ --exclude=libkpca.so \
		--transform 's|^|$(DIST_NAME)/|S' $(DIST_FILES)

deb:
	@$(REQUIRE) build library program deb
	+scripts/packaging/deb.sh $(VERSION) "$(DISTDIR)"

# `make manual` writes the man page and the bash completion from the tables in src/cli;
# `make option-list` brings docs/commands.md up to date with them. The generator runs on this
# machine, so CC_FOR_BUILD compiles it, whatever CC compiles for.
CC_FOR_BUILD ?= $(if $(shell command -v cc),cc,$(CC))
MANUAL_GENERATOR := $(BUILD)/generate-manual

$(MANUAL_GENERATOR): scripts/packaging/manual.c src/cli/command_table.c \
		src/cli/option_table.c src/cli/syntax.h
	@mkdir -p $(@D)
	$(CC_FOR_BUILD) -std=c11 -D_GNU_SOURCE -Isrc $(WARNINGS) -o $@ $(filter %.c,$^)

$(BUILD)/kpca-repro.1: docs/kpca-repro.1.in $(MANUAL_GENERATOR) include/kpca/kpca.h
	sed 's/@VERSION@/$(VERSION)/' $< | $(MANUAL_GENERATOR) man >$@

$(BUILD)/kpca-repro.bash: scripts/packaging/completion.bash.in $(MANUAL_GENERATOR)
	$(MANUAL_GENERATOR) bash <$< >$@

.PHONY: manual option-list
manual: $(BUILD)/kpca-repro.1 $(BUILD)/kpca-repro.bash

option-list: $(MANUAL_GENERATOR)
	$(MANUAL_GENERATOR) markdown <docs/commands.md >$(BUILD)/commands.md
	cp $(BUILD)/commands.md docs/commands.md
