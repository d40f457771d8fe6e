"""The Arena: apples, zombies and lava, a small stand-in for the Minecraft rooms of the paper."""
