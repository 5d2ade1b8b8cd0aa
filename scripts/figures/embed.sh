#!/bin/sh
# Prints the given files as C: an array EMBEDDED of {name, bytes, length}.
set -eu

index=0
for file in "$@"; do
    index=$((index + 1))
    echo "static const unsigned char EMBEDDED_${index}[] = {"
    od -A n -v -t u1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo "};"
done

echo "static const struct {"
echo "    const char *name;"
echo "    const unsigned char *bytes;"
echo "    size_t length;"
echo "} EMBEDDED[] = {"
index=0
for file in "$@"; do
    index=$((index + 1))
    echo "    {\"${file##*/}\", EMBEDDED_$index, sizeof EMBEDDED_$index},"
done
echo "};"
