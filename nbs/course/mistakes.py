"""Likely wrong answers to the exercises. Running a lesson checks that its tests refuse every one.

A name is the exercise's, two underscores, and the mistake.
"""

from itertools import combinations

import numpy as np

# Lesson 1


def count_matrix__inside_other_words(texts, vocabulary):
    return np.array([[text.count(word) for word in vocabulary] for text in texts])


def count_matrix__with_sorted_columns(texts, vocabulary):
    return np.array([[text.split().count(word) for word in sorted(vocabulary)] for text in texts])


def smoothed__without_the_background(counts, background, strength):
    return (counts + strength / len(counts)) / (counts.sum() + strength)


def likeliest__by_distance(counts, dice):
    return np.linalg.norm(dice - counts / counts.sum(), axis=1).argmin()


def likeliest__without_logarithms(counts, dice):
    return (dice**counts).prod(axis=1).argmax()


# Lesson 2


def normalised__from_the_smallest(log_weights):
    weights = np.exp(log_weights - log_weights.min())
    return weights / weights.sum()


def token_shares__without_the_mix(mix, topics, word):
    return topics[:, word] / topics[:, word].sum()


def fold_in__forgetting_the_last_mix(counts, topics, n_steps):
    return (topics / topics.sum(axis=0)) @ counts / counts.sum()


# Lesson 3


def chances__without_the_word(in_document, with_word, in_topic, alpha, beta, n_words):
    weights = (in_document + alpha) / (in_topic + n_words * beta)
    return weights / weights.sum()


def pick__allowing_a_weight_of_zero(weights, u):
    return np.searchsorted(np.cumsum(weights), u * weights.sum())


def together__by_the_commonest_topic(samples, first, second):
    return np.mean(samples[:, second] == np.bincount(samples[:, first]).argmax())


# Lesson 4


def blend__without_the_sizes(topics, sizes):
    return topics.mean(axis=0)


def information__against_an_even_background(topic, background):
    return topic[topic > 0] @ np.log2(topic[topic > 0] * len(topic))


def topics_needed__without_sorting(sizes, share):
    return np.searchsorted(np.cumsum(sizes), share * sizes.sum()) + 1


# Lesson 5


def urn__without_gamma(gamma, n_draws, random):
    balls = np.ones(2)
    for u in random.random(n_draws):
        balls[int(u > balls[0] / balls.sum())] += 1
    return balls.max() / balls.sum()


def moved__the_wrong_way(counts, transitions):
    return transitions @ counts


def heir__after_one_generation(topic, absorptions):
    return next((parent for _, dead, parent in absorptions if dead == topic), topic)


# Lesson 6


def perplexity_of__words_rather_than_tokens(die, counts):
    return np.exp(-np.log(die[counts > 0]).mean())


def mean_npmi__not_normalised(holds):
    pairs = combinations(holds.T, 2)
    return np.mean([np.log2(np.mean(a & b) / (a.mean() * b.mean())) if any(a & b) else -1 for a, b in pairs])


def best_overlap__without_the_root(topics, others):
    return (topics @ others.T).max(axis=1)


# Lesson 7


def rao_score__counting_each_pair_once(mix, distances):
    return mix @ np.triu(distances) @ mix


def without_traces__losing_a_share_at_the_floor(mix, floor):
    kept = np.where((mix > floor) | (mix == mix.max()), mix, 0)
    return kept / kept.sum()


def auc__with_ties_as_losses(positives, negatives):
    return np.mean(positives[:, None] > negatives)


# Lesson 8


def group_share__by_documents(doc_topic, lengths, chosen):
    return doc_topic[chosen].mean(axis=0)


def interval__from_the_normal_curve(values, random):
    return values.mean() + np.array([-1.96, 1.96]) * values.std() / np.sqrt(len(values))


# Lesson 9


def nearest__by_the_dot_product(vectors, row, n):
    return [other for other in np.argsort(-vectors @ vectors[row]) if other != row][:n]


def nearest__by_distance(vectors, row, n):
    return np.argsort(np.linalg.norm(vectors - vectors[row], axis=1))[1 : n + 1]


def mean_vectors__dividing_by_zero(counts, vectors):
    return counts @ vectors / counts.sum(axis=1, keepdims=True)


def pair_agreement__pairing_a_text_with_itself(found, known):
    same_topic, same_subject = (labels[:, None] == labels for labels in (found, known))
    return (same_topic & same_subject).sum() / (same_topic | same_subject).sum()


# Lesson 10


def p_value__in_one_direction(seen, chance):
    return (1 + np.sum(chance >= abs(seen))) / (1 + len(chance))


def gap_of_clusters__by_documents(values, cluster, chosen):
    return values[chosen].mean() - values[~chosen].mean()


def gap_of_clusters__without_the_sign(values, cluster, chosen):
    means = [np.mean([values[cluster == one].mean() for one in np.unique(cluster[side])]) for side in (chosen, ~chosen)]
    return abs(means[0] - means[1])


def q_values__looking_only_at_the_next(p):
    order = np.argsort(p)
    raised = p[order] * len(p) / np.arange(1, len(p) + 1)
    return np.minimum(raised, np.append(raised[1:], 1))[np.argsort(order)]


def q_values__sorted_twice(p):
    order = np.argsort(p)
    raised = p[order] * len(p) / np.arange(1, len(p) + 1)
    return np.minimum.accumulate(raised[::-1])[::-1][order]


def q_values__without_the_minimum(p):
    return p * len(p) / (1 + np.argsort(np.argsort(p)))


# Lesson 11


def mention_shares__counting_segments(clear, document, answered):
    return clear.sum(axis=0) / answered.sum()


def mention_shares__with_blanks_in_the_base(clear, document, answered):
    return np.array([len(np.unique(document[column])) for column in clear.T]) / len(answered)


def mention_shares__among_those_with_a_theme(clear, document, answered):
    with_a_theme = np.unique(document[clear.any(axis=1)])
    return np.array([len(np.unique(document[column])) for column in clear.T]) / len(with_a_theme)


def precision_and_recall__the_other_way_round(guesses, verdicts):
    return guesses[verdicts].mean(), verdicts[guesses].mean()


def precision_and_recall__with_plain_agreement(guesses, verdicts):
    return np.mean(guesses == verdicts), guesses[verdicts].mean()


def corrected_count__the_wrong_way(guesses, rows, verdicts, trust):
    return len(guesses) * (verdicts.mean() + trust * (guesses[rows].mean() - guesses.mean()))


def corrected_count__starting_from_the_coder(guesses, rows, verdicts, trust):
    return len(guesses) * (guesses.mean() + trust * (verdicts.mean() - guesses[rows].mean()))
