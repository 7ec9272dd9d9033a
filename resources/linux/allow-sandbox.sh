#!/bin/sh
# Ubuntu 24.04 and later refuse Chromium's sandbox to a program that has no AppArmor profile. This installs one
# for the program that is named, or else for the weft-app beside this script.
set -eu
program=$(realpath -e "${1:-$(dirname "$0")/weft-app}")
if printf '%s' "$program" | grep -qz '[][*?{}^"\\[:cntrl:]]'; then
  echo "AppArmor would take $program for a pattern. Move Weft to a folder with a plainer name." >&2
  exit 1
fi
name=weft-$(printf '%s' "$program" | cksum | cut -d ' ' -f 1)
profile=/etc/apparmor.d/$name

printf 'abi <abi/4.0>,\nprofile %s "%s" flags=(unconfined) {\n  userns,\n}\n' "$name" "$program" | sudo tee "$profile"
sudo apparmor_parser --replace "$profile"
echo "Weft can now start. To undo this: sudo apparmor_parser --remove $profile && sudo rm $profile"
