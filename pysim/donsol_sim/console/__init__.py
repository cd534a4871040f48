"""An NTSC NES that knows no game.

All of its state is in `state.State`, and the modules in `model/` are plain functions over that.
A CPU core executes instructions and calls the model for everything else.
"""
