# `make install` and `make uninstall`, under $(DESTDIR)$(PREFIX); `make dist`; `make deb`.

PREFIX ?= /usr/local
BINDIR = $(PREFIX)/bin
LIBDIR = $(PREFIX)/lib
INCLUDEDIR = $(PREFIX)/include
MANDIR = $(PREFIX)/share/man
COMPLETIONDIR = $(PREFIX)/share/bash-completion/completions
INSTALL = install
LDCONFIG = ldconfig

# The loader finds a new library only once its cache is refreshed, which root alone may do.
REFRESH_LOADER = $(if $(DESTDIR),,@[ "$$(id -u)" != 0 ] || $(LDCONFIG) || true)

.PHONY: install uninstall
install: $(PROGRAM) libraries manual
	$(INSTALL) -D -m 755 $(PROGRAM) "$(DESTDIR)$(BINDIR)/kpca-repro"
	$(INSTALL) -D -m 644 $(BUILD)/kpca-repro.1 "$(DESTDIR)$(MANDIR)/man1/kpca-repro.1"
	$(INSTALL) -D -m 644 $(BUILD)/kpca-repro.bash "$(DESTDIR)$(COMPLETIONDIR)/kpca-repro"
	$(INSTALL) -D -m 644 include/kpca/kpca.h "$(DESTDIR)$(INCLUDEDIR)/kpca/kpca.h"
	$(INSTALL) -D -m 644 $(BUILD)/libkpca.a "$(DESTDIR)$(LIBDIR)/libkpca.a"
	$(INSTALL) -D -m 644 $(BUILD)/$(SHARED_NAME) "$(DESTDIR)$(LIBDIR)/$(SHARED_NAME)"
	ln -sf $(SHARED_NAME) "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libkpca.so"
	sed -e "s|@PREFIX@|$(PREFIX)|" -e "s|@LIBDIR@|$(LIBDIR)|" -e "s|@INCLUDEDIR@|$(INCLUDEDIR)|" \
		-e "s|@VERSION@|$(VERSION)|" -e "s|@LIBS@|$(KPCA_LIBS)|" scripts/packaging/kpca.pc.in \
		| $(INSTALL) -D -m 644 /dev/stdin "$(DESTDIR)$(LIBDIR)/pkgconfig/kpca.pc"
	$(REFRESH_LOADER)

uninstall:
	rm -f "$(DESTDIR)$(BINDIR)/kpca-repro" "$(DESTDIR)$(MANDIR)/man1/kpca-repro.1" \
		"$(DESTDIR)$(COMPLETIONDIR)/kpca-repro" "$(DESTDIR)$(INCLUDEDIR)/kpca/kpca.h" \
		$(patsubst %,"$(DESTDIR)$(LIBDIR)/%",libkpca.a libkpca.so $(SONAME) $(SHARED_NAME)) \
		"$(DESTDIR)$(LIBDIR)/pkgconfig/kpca.pc"
	[ ! -d "$(DESTDIR)$(INCLUDEDIR)/kpca" ] || \
		rmdir --ignore-fail-on-non-empty "$(DESTDIR)$(INCLUDEDIR)/kpca"
	$(REFRESH_LOADER)

# The tarball and the package are left in DISTDIR.
DISTDIR = .
DIST_NAME := kpca-repro-$(VERSION)
DIST_FILES = $(wildcard .ci .clang-format .clang-tidy .gitattributes .gitignore Makefile README.md \
	data docs include results/reference scripts src tests)

.PHONY: dist deb install-check
dist:
	tar --create --gzip --file "$(DISTDIR)/$(DIST_NAME).tar.gz" --sort=name --owner=0 --group=0 \
		--numeric-owner --exclude=__pycache__ --transform 's|^|$(DIST_NAME)/|S' $(DIST_FILES)

deb:
	@$(REQUIRE) build deb
	+scripts/packaging/deb.sh $(VERSION) "$(DISTDIR)"

install-check:
	tests/install/every_route.sh
