"""A small document model, its layout for a given width, and two renderers."""
