"""Loading, converting and running models. Their libraries are imported on first use."""
