@echo off
rem Opens this user's .knn files with knn-gui. Run it again if you move this folder.
reg add HKCU\Software\Classes\.knn /ve /d knn-gui.project /f
reg add HKCU\Software\Classes\knn-gui.project /ve /d "knn-gui project" /f
reg add HKCU\Software\Classes\knn-gui.project\DefaultIcon /ve /d "%~dp0knn-gui-window.exe" /f
reg add HKCU\Software\Classes\knn-gui.project\shell\open\command /ve /d "\"%~dp0knn-gui-window.exe\" \"%%1\"" /f
