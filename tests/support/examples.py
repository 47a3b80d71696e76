from hypothesis import settings


def examples(count):
    """How many examples a property test tries: `count` in `make test-all`, and a fifth as many in `make test`."""
    return max(1, count * settings.default.max_examples // settings.get_profile("seeded").max_examples)
