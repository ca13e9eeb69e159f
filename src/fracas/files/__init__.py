"""Every file that Fracas reads comes through here, so that all of them forgive the same things."""
