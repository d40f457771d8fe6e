"""Tasks, and the interfaces that a domain and its game implement."""
