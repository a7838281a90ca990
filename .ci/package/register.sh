#!/bin/sh
# Puts knn-gui in this user's application menu, and opens .knn files with it. Run it again if you move this folder.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$data/applications" "$data/mime/packages" "$data/icons/hicolor/scalable/apps"
{
    grep -v '^Exec=' "$here/knn-gui.desktop"
    printf 'Exec="%s/knn-gui" %%f\n' "$here"
} >"$data/applications/knn-gui.desktop"
cp "$here/knn-gui.xml" "$data/mime/packages/"
cp "$here/knn-gui.svg" "$data/icons/hicolor/scalable/apps/"
update-mime-database "$data/mime" 2>/dev/null || true
update-desktop-database "$data/applications" 2>/dev/null || true
echo "knn-gui is in the application menu."
