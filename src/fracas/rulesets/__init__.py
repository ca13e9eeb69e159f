"""The bundled rule sets. Each is found by its entry point, as a stranger's would be."""
