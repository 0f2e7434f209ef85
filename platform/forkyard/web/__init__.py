"""The REST API, the sockets and the site."""
