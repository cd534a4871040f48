"""The asset compiler: load -> colours -> palettes -> tiles -> assembly or binary files."""
