#!/usr/bin/env python
from surveillance.cli import main

if __name__ == "__main__":
    main()
