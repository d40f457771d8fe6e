"""Ms. Pac-Man: eat the pills of a maze, and keep away from its ghosts."""
