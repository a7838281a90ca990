import sys

from knn_gui.cli import main

sys.exit(main())
