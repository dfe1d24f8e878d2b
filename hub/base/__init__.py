"""What every layer uses: settings, files, text, paths, and finding the checkout and the hub."""
