"""Makes and reads the files of a cartridge. Nothing here runs a ROM, and nothing here is public."""
