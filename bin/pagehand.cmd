@echo off
rem The launcher of the Windows archive. pagehand.exe, which "pagehand install" compiles, comes before it.
setlocal
set "PAGEHAND_CWD=%CD%"
set "BUN_OPTIONS="
set "DO_NOT_TRACK=1"
cd /d "%~dp0.."
"node_modules\@oven\bun-windows-x64\bin\bun.exe" --no-env-file --no-install --config=\\.\nul ./src/cli/main.ts -- %*
