"""The solutions to the exercises. Running a lesson tests each of them with the same test as the student's answer."""

from itertools import combinations

import numpy as np

# Lesson 1


def count_matrix(texts, vocabulary):
    return np.array([[text.split().count(word) for word in vocabulary] for text in texts])


def smoothed(counts, background, strength):
    return (counts + strength * background) / (counts.sum() + strength)


def likeliest(counts, dice):
    return np.argmax(np.log(dice) @ counts)


# Lesson 2


def normalised(log_weights):
    weights = np.exp(log_weights - log_weights.max())
    return weights / weights.sum()


def token_shares(mix, topics, word):
    joint = mix * topics[:, word]
    return joint / joint.sum()


def fold_in(counts, topics, n_steps):
    mix = np.full(len(topics), 1 / len(topics))
    for _ in range(n_steps):
        mix = mix * (topics @ (counts / (mix @ topics))) / counts.sum()
    return mix


# Lesson 3


def chances(in_document, with_word, in_topic, alpha, beta, n_words):
    weights = (in_document + alpha) * (with_word + beta) / (in_topic + n_words * beta)
    return weights / weights.sum()


def pick(weights, u):
    totals = np.cumsum(weights)
    return np.searchsorted(totals, u * totals[-1], side="right")


def together(samples, first, second):
    return np.mean(samples[:, first] == samples[:, second])


# Lesson 4


def blend(topics, sizes):
    return sizes @ topics / sizes.sum()


def information(topic, background):
    used = topic > 0
    return topic[used] @ np.log2(topic[used] / background[used])


def topics_needed(sizes, share):
    covered = np.cumsum(np.sort(sizes)[::-1])
    return np.searchsorted(covered, share * covered[-1]) + 1


# Lesson 5


def urn(gamma, n_draws, random):
    balls = np.ones(2)
    for u in random.random(n_draws):
        weights = balls**gamma
        balls[int(u > weights[0] / weights.sum())] += 1
    return balls.max() / balls.sum()


def moved(counts, transitions):
    return transitions.T @ counts


def heir(topic, absorptions):
    for _, dead, parent in absorptions:
        if dead == topic:
            topic = parent
    return topic


# Lesson 6


def perplexity_of(die, counts):
    return np.exp(-(counts @ np.log(die)) / counts.sum())


def mean_npmi(holds):
    scores = []
    for a, b in combinations(holds.T, 2):
        both = np.mean(a & b)
        scores.append(np.log(both / (a.mean() * b.mean())) / -np.log(both) if both else -1)
    return np.mean(scores)


def best_overlap(topics, others):
    return (np.sqrt(topics) @ np.sqrt(others).T).max(axis=1)


# Lesson 7


def rao_score(mix, distances):
    return mix @ distances @ mix


def without_traces(mix, floor):
    kept = np.where(mix >= min(floor, mix.max()), mix, 0)
    return kept / kept.sum()


def auc(positives, negatives):
    gaps = positives[:, None] - negatives
    return np.mean((gaps > 0) + 0.5 * (gaps == 0))


# Lesson 8


def group_share(doc_topic, lengths, chosen):
    return lengths[chosen] @ doc_topic[chosen] / lengths[chosen].sum()


def interval(values, random):
    means = random.choice(values, (2000, len(values))).mean(axis=1)
    return np.percentile(means, [2.5, 97.5])


# Lesson 9


def nearest(vectors, row, n):
    cosines = vectors @ vectors[row] / (np.linalg.norm(vectors, axis=1) + 1e-12)
    cosines[row] = -np.inf
    return np.argsort(-cosines)[:n]


def mean_vectors(counts, vectors):
    return counts @ vectors / np.maximum(counts.sum(axis=1, keepdims=True), 1)


def pair_agreement(found, known):
    same_topic, same_subject = (np.triu(labels[:, None] == labels, 1) for labels in (found, known))
    return (same_topic & same_subject).sum() / (same_topic | same_subject).sum()


# Lesson 10


def p_value(seen, chance):
    return (1 + np.sum(abs(chance) >= abs(seen))) / (1 + len(chance))


def gap_of_clusters(values, cluster, chosen):
    means = [np.mean([values[cluster == one].mean() for one in np.unique(cluster[side])]) for side in (chosen, ~chosen)]
    return means[0] - means[1]


def q_values(p):
    order = np.argsort(p)
    raised = p[order] * len(p) / np.arange(1, len(p) + 1)
    return np.minimum.accumulate(raised[::-1])[::-1][np.argsort(order)]


# Lesson 11


def mention_shares(clear, document, answered):
    return np.array([len(np.unique(document[column])) for column in clear.T]) / answered.sum()


def precision_and_recall(guesses, verdicts):
    hits = np.sum(guesses & verdicts)
    return hits / guesses.sum(), hits / verdicts.sum()


def corrected_count(guesses, rows, verdicts, trust):
    return len(guesses) * (verdicts.mean() + trust * (guesses.mean() - guesses[rows].mean()))
