#!/usr/bin/env python
from matchmaker.cli import main

if __name__ == "__main__":
    main()
