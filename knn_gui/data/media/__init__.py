"""Pictures and free text as features, and the pretrained models that turn them into vectors."""
