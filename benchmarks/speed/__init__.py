"""`make bench`: every game and learner through every interface, beside the peers."""
