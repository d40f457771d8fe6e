"""An agenda for a training loop that the user owns."""
