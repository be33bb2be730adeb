# Sourced with a name: copies the package to build/<name>/pdcompare, beside an empty library, and
# sets `work` to build/<name>.
work=$PWD/build/$1
rm -rf "$work"
mkdir -p "$work/pdcompare" "$work/lib"
cp -R DESCRIPTION NAMESPACE R data inst src "$work/pdcompare"
find "$work/pdcompare/src" \( -name '*.o' -o -name '*.so' \) -delete
