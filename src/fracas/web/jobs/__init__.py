"""What worker processes do. They give back plain data, since whatever they return is pickled."""
