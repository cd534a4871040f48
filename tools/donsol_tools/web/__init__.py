"""A page that plays a ROM in a browser, with the emulator jsnes."""
