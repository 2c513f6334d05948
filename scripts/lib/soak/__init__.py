"""Random testing in seeded jobs: what a job checks, and the journal that lets a soak resume."""
