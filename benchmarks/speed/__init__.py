"""tieout against what its users would write in its place, on one model stand-in and in one run."""
