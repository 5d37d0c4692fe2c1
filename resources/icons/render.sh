#!/usr/bin/env bash
# Draws every PNG in this folder from icon.svg. Needs rsvg-convert (Debian: librsvg2-bin).
set -euo pipefail
cd "$(dirname "$0")"

rsvg-convert --width 1024 icon.svg >icon.png
rsvg-convert --width 128 icon.svg >window.png

# Each state has its own shape as well as its own colour.
declare -A colour=([paused]='#5f6572' [working]='#12824c' [attention]='#d1352b')
declare -A mark=(
  [paused]='M41.5 41h4.5v16h-4.5zM50 41h4.5v16H50z'
  [working]='M43 40l15 9-15 9z'
  [attention]='M45.5 38h5v13h-5zM45.5 54h5v5h-5z'
)
drawing=$(sed '1d;$d' icon.svg)

tray() {
  local svg="<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 64 64'>$3</svg>"
  rsvg-convert --width "$2" <<<"$svg" >"$1.png"
  rsvg-convert --width "$(($2 * 2))" <<<"$svg" >"$1@2x.png"
}

for state in idle paused working attention; do
  tile=$drawing
  # macOS wants one shape in black, and tints it to match the menu bar.
  shape=$(sed 1d <<<"$drawing")
  if [ "$state" != idle ]; then
    disc="<circle cx='48' cy='49' r='15' fill='${colour[$state]}' stroke='#fff' stroke-width='2'/>"
    sign="<path d='${mark[$state]}' fill='#fff'/>"
    tile+=$disc$sign
    shape+="<circle cx='48' cy='49' r='15'/>$sign"
  fi
  tray "tray-$state" 32 "$tile"
  tray "tray-${state}Template" 20 "<mask id='m'>$shape</mask><path d='M0 0h64v64H0z' mask='url(#m)'/>"
done
