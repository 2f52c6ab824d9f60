"""``python -m exactpath``."""

from exactpath.cli import main

if __name__ == "__main__":
    main()
