#!/usr/bin/env bash
# usage: scripts/packaging/deb.sh VERSION DIR, through `make deb`
# Builds with Debian's flags and leaves one package in DIR: the program, the library and its header.
# DEBFULLNAME and DEBEMAIL name its maintainer; without them, git's user.name and user.email do.
set -euo pipefail
umask 022

version=$1
destination=$(realpath "$2")
name=${DEBFULLNAME:-$(git config user.name 2>/dev/null || true)}
email=${DEBEMAIL:-$(git config user.email 2>/dev/null || true)}
if [[ -z $name || -z $email ]]; then
    echo "The package needs a maintainer: set DEBFULLNAME and DEBEMAIL to your name and address." >&2
    exit 1
fi
maintainer="$name <$email>"
libdir=/usr/lib/$(dpkg-architecture -q DEB_HOST_MULTIARCH)
templates=$PWD/scripts/packaging
work=$PWD/build/deb
root=$work/debian/kpca-repro

stage_files() {
    local docs=$root/usr/share/doc/kpca-repro
    # Not LTO, Ubuntu's default: the static library must hold machine code.
    export DEB_BUILD_MAINT_OPTIONS='hardening=+all optimize=-lto'
    make install BUILD=build/deb DESTDIR="$root" PREFIX=/usr LIBDIR="$libdir" \
        CPPFLAGS="$(dpkg-buildflags --get CPPFLAGS)" CFLAGS="$(dpkg-buildflags --get CFLAGS)" \
        LDFLAGS="$(dpkg-buildflags --get LDFLAGS)"
    strip --strip-unneeded --remove-section=.comment --remove-section=.note \
        "$root/usr/bin/kpca-repro" "$root$libdir/libkpca.so.$version" "$root$libdir/libkpca.a"

    install -D -m 644 LICENSE "$docs/copyright"
    install -D -m 644 "$templates/lintian-overrides" "$root/usr/share/lintian/overrides/kpca-repro"
    cat >"$work/debian/changelog" <<EOF
kpca-repro ($version) unstable; urgency=medium

  * Package version $version.

 -- $maintainer  $(date --rfc-email --date="@${SOURCE_DATE_EPOCH:-$(date +%s)}")
EOF
    gzip -9n <"$work/debian/changelog" >"$docs/changelog.gz"
    gzip -9n "$root/usr/share/man/man1/kpca-repro.1"
}

describe_package() {
    mkdir "$root/DEBIAN"
    echo "libkpca ${version%%.*} kpca-repro (>= $version)" >"$root/DEBIAN/shlibs"
    echo "activate-noawait ldconfig" >"$root/DEBIAN/triggers"
    (cd "$root" && find usr -type f -exec md5sum {} + >DEBIAN/md5sums)

    cd "$work"
    printf 'Maintainer: %s\n' "$maintainer" | cat - "$templates/control" >debian/control
    dpkg-shlibdeps "$root/usr/bin/kpca-repro" "$root$libdir/libkpca.so.$version"
    dpkg-gencontrol -P"$root"
}

rm -rf "$work/debian"
stage_files
describe_package
dpkg-deb --root-owner-group --build "$root" "$destination"
