#!/usr/bin/env bash
# usage: check.sh BUILD
# Installs the build in three ways, outside the checkout, and uses each as an outsider would.
set -euxo pipefail
build=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

check_installation() {
    local prefix=$scratch/$1 work=$scratch/work-${1%%/*}
    local examples=$prefix/share/doc/gcn-opt/examples

    "$prefix/bin/gcn-opt" -mcpu=gfx900 "$examples/sdwa.mir" | grep V_ADD_U32_sdwa
    "$prefix/bin/gcn-opt" -mcpu=gfx900 "$examples/luma.ll" -filetype=asm | grep _sdwa
    "$prefix/bin/gcn-opt" -mcpu=gfx900 -rules="$examples/difference.rules" -prove 2>&1 | grep '1 proved, 0 refuted'
    grep '^.TH GCN-OPT' "$prefix/share/man/man1/gcn-opt.1"
    grep '^complete ' "$prefix/share/bash-completion/completions/gcn-opt"

    cmake -S "$examples/library" -B "$work" -G Ninja -DCMAKE_PREFIX_PATH="$prefix"
    cmake --build "$work"
    "$work/def-use" | grep '%0, from COPY, is used by V_ADD_U32_sdwa'

    local libraries flags
    libraries=$(dirname "$(find "$prefix" -name libgcnopt.so)")
    read -ra flags < <(PKG_CONFIG_PATH=$libraries/pkgconfig pkg-config --cflags --libs gcnopt)
    cc "$examples/library/def_use.c" "${flags[@]}" -o "$work/by-pkg-config"
    "$work/by-pkg-config" | grep '%0, from COPY, is used by V_ADD_U32_sdwa'

    # The library needs libc alone, shows only its API, and has no way to print or exit.
    test "$(readelf -d "$libraries/libgcnopt.so" | grep NEEDED | grep -vc 'libc\.so')" = 0
    test "$(nm -D --defined-only "$libraries/libgcnopt.so" | grep -vc ' gcnopt_')" = 0
    test "$(nm -Du "$libraries/libgcnopt.so" | grep -cwE 'exit|printf|puts|stdout|stderr')" = 0
}

cmake --install "$build" --prefix installed
check_installation installed

cpack --config "$build/CPackConfig.cmake" -B packages
dpkg-deb --extract packages/*.deb deb
check_installation deb/usr

mkdir tarball
tar -xf packages/*.tar.gz -C tarball --strip-components=1
check_installation tarball
