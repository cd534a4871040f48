"""Compiles music.toml for the sound driver. docs/music.md describes the notation."""
