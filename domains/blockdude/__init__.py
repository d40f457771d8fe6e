"""Block Dude: stack blocks to climb to the exit."""
