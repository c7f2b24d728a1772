"""Small evidence networks, after the families of the multi-hop surveys. Each module imports torch."""
