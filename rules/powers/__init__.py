"""What a power does, worked out once for every system. A system supplies only its arithmetic and its turns."""
