@echo off
rem The launcher of the Windows archive, and of scripts. pagehand.exe, which "pagehand install" compiles, comes before it.
setlocal
set "PAGEHAND_CWD=%CD%"
set "BUN_OPTIONS="
set "BUN_BE_BUN="
set "DO_NOT_TRACK=1"
set "BUN_ENABLE_CRASH_REPORTING=0"
rem Bun is below the package, or beside it in a project.
set "_bun="
for %%m in (.. node_modules) do for %%c in (x64 aarch64) do if exist "%~dp0..\%%m\@oven\bun-windows-%%c\bin\bun.exe" set "_bun=%~dp0..\%%m\@oven\bun-windows-%%c\bin\bun.exe"
if not defined _bun node "%~dp0pagehand.mjs" %*
if not defined _bun exit /b %ERRORLEVEL%
cd /d "%~dp0.."
"%_bun%" --no-env-file --no-install --config=src/ipc/empty-bunfig.toml ./src/cli/main.ts -- %*
