"""What is lost when edges or nodes fail."""
