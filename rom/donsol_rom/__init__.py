"""What goes into a cartridge: assembly, art and cart.toml. There is no Python logic here."""
