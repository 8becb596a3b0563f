"""Times swarmstep beside its peers and against its targets. See docs/performance.md."""
