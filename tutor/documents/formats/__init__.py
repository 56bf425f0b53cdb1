"""Each module here is a format, named for the ending of its files. It defines `FORMAT`."""
