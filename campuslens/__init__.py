"""How CampusLens shows things. What computes is in `engine`."""
