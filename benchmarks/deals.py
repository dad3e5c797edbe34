"""Ways to deal a test set's documents into a series of batches.

Each takes the documents' domains, and gives each document's batch, or -1 if it is left out.
"""

import numpy as np

BATCHES = 8
LAST = BATCHES - 1


def like(domains, random):
    return random.permutation(len(domains)) % BATCHES


def uneven(domains, random):
    """From one batch to another, sizes differ by up to 27 times."""
    sizes = random.permutation(np.geomspace(1, 27, BATCHES))
    batches = random.choice(BATCHES, len(domains), p=sizes / sizes.sum())
    batches[random.permutation(len(domains))[:BATCHES]] = np.arange(BATCHES)
    return batches


def known_domain(domains, random):
    """The last batch is half of one domain, and the earlier ones mix all that is left."""
    own = random.permutation(np.flatnonzero(domains == random.choice(np.unique(domains))))
    batches = np.full(len(domains), LAST)
    others = np.setdiff1d(np.arange(len(domains)), own[: (len(own) + 1) // 2])
    batches[others] = random.permutation(len(others)) % LAST
    return batches


def new_domain(domains, random):
    """The same, but no earlier batch has that domain."""
    batches = known_domain(domains, random)
    (domain,) = set(domains[batches == LAST])
    others = np.flatnonzero(domains != domain)
    batches[(domains == domain) & (batches != LAST)] = -1
    batches[others] = random.permutation(len(others)) % LAST
    return batches


def domain_by_domain(domains, random):
    """One domain follows another, so that most batches have one."""
    places = random.permutation(domains.max() + 1)[domains] + random.random(len(domains))
    return places.argsort().argsort() * BATCHES // len(domains)


NEED_DOMAINS = (known_domain, new_domain, domain_by_domain)
