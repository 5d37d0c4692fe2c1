@echo off
rem The Windows twin of bin/boxseat.
setlocal
set "root=%~dp0.."
set "node=%root%\.runtime\node\bin\node.exe"

if not exist "%root%\out\main\cli.js" (
  echo Boxseat is not set up yet. Run "npm run build" in "%root%". 1>&2
  exit /b 2
)
if not exist "%node%" node "%root%\scripts\get-node.js"
if not exist "%node%" set "node=node"
"%node%" --disable-warning=ExperimentalWarning "%root%\out\main\cli.js" %*
exit /b %errorlevel%
