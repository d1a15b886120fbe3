"""What a camera or a scanner saw, as art with transparency."""
