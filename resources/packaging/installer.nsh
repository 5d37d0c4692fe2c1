; WindowsApps is on every user's PATH already, so the installer need not edit PATH.
!define BOXSEAT_COMMAND "$LOCALAPPDATA\Microsoft\WindowsApps\boxseat.cmd"

!macro customInstall
  FileOpen $0 "${BOXSEAT_COMMAND}" w
  FileWrite $0 '@"$INSTDIR\resources\app.asar.unpacked\bin\boxseat.cmd" %*$\r$\n'
  FileClose $0
!macroend

!macro customUnInstall
  Delete "${BOXSEAT_COMMAND}"
!macroend
