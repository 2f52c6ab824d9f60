"""What a document says about each kind of result."""
