import sys

from fracas.cli import main

sys.exit(main())
