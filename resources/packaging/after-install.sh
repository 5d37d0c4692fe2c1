#!/bin/sh
set -e
app=/opt/Boxseat

ln -sf "$app/boxseat-desktop" /usr/bin/boxseat-desktop
ln -sf "$app/resources/app.asar.unpacked/bin/boxseat" /usr/bin/boxseat
# Chromium falls back on this program where it may not make user namespaces.
chmod 4755 "$app/chrome-sandbox"

# An AppArmor older than 4.0 cannot read the profile, and does not need it.
if apparmor_parser --skip-kernel-load --skip-cache "$app/resources/apparmor-profile" 2>/dev/null; then
  cp "$app/resources/apparmor-profile" /etc/apparmor.d/boxseat
  apparmor_parser --replace /etc/apparmor.d/boxseat || true
fi
