@echo off
rem Double-click this to start tablekeeper. With arguments, it runs "tablekeeper ARGS".
rem The messages are in files of their own, since cmd can lose its place in a script that is not ASCII.
setlocal
chcp 65001 >nul
set "root=%~dp0"
set "python=%root%.venv\Scripts\python.exe"
set "installed=%root%.venv\installed"
set "messages=%root%scripts\messages"
rem So that this folder's code runs. An editable installation fails in a folder with a Japanese name.
set "PYTHONPATH=%root%host;%root%firmware"
if not exist "%root%pyproject.toml" goto still_zipped

call :is_installed
if errorlevel 1 call :install
if errorlevel 1 goto stopped
if not "%~1"=="" goto run_command
"%python%" -m tablekeeper serve --open
if errorlevel 1 goto stopped
exit /b 0

:run_command
"%python%" -m tablekeeper %*
exit /b %errorlevel%

:is_installed
if not exist "%installed%\constraints.txt" exit /b 1
"%python%" -c "import filecmp, sys; here, then = sys.argv[1:]; names = ['pyproject.toml', 'constraints.txt']; sys.exit(filecmp.cmpfiles(here, then, names, False)[0] != names)" "%root%." "%installed%" >nul 2>&1
if not "%errorlevel%"=="0" exit /b 1
exit /b 0

:install
"%python%" -c "import pip" >nul 2>&1
if not "%errorlevel%"=="0" call :make_environment
if errorlevel 1 exit /b 1
type "%messages%\installing.txt"
pushd "%root%"
"%python%" -m pip install --disable-pip-version-check --prefer-binary --constraint constraints.txt ".[pcsc]"
set "result=%errorlevel%"
popd
if not "%result%"=="0" goto failed
if not exist "%installed%" mkdir "%installed%"
copy /y "%root%pyproject.toml" "%installed%" >nul
copy /y "%root%constraints.txt" "%installed%" >nul
exit /b 0

:make_environment
call :find_python
if not defined found call :offer_python
if not defined found goto no_python
%found% -m venv --clear "%root%.venv"
if not "%errorlevel%"=="0" goto failed
exit /b 0

:find_python
set "found="
rem The releases that tablekeeper is made for come first. The last is where winget puts one.
call :try py -3.13
call :try py -3.12
call :try py -3.11
call :try py -3
call :try python
call :try "%LOCALAPPDATA%\Programs\Python\Python313\python.exe"
exit /b 0

:try
if defined found exit /b 0
call %* -c "import sys; sys.exit(sys.version_info.major != 3 or sys.version_info.minor in range(11))" >nul 2>&1
if "%errorlevel%"=="0" set found=%*
exit /b 0

:offer_python
winget --version >nul 2>&1
if not "%errorlevel%"=="0" exit /b 0
type "%messages%\offer-python.txt"
pause >nul
winget install --exact --id Python.Python.3.13 --scope user --source winget
goto find_python

:no_python
type "%messages%\no-python.txt"
exit /b 1

:failed
type "%messages%\failed.txt"
exit /b 1

:still_zipped
echo Extract the whole ZIP file first: right-click it, and choose Extract All.

:stopped
rem A window that was opened by a double click would close before anyone could read it.
if "%~1"=="" pause
exit /b 2
