#!/bin/sh
set -e
# An upgrade runs this too, and must leave the commands in place.
case $1 in remove | purge | abort-install) ;; *) exit 0 ;; esac

rm -f /usr/bin/boxseat /usr/bin/boxseat-desktop
if [ -f /etc/apparmor.d/boxseat ]; then
  apparmor_parser --remove /etc/apparmor.d/boxseat || true
  rm /etc/apparmor.d/boxseat
fi
