"""The nearest-neighbour forecast of Yede, Akole, Joshi and Pitekar, in five-over segments."""
