# Notebooks, without their ending. A pattern stands for those that match it and have not come earlier.
website:
  sidebar:
    style: floating
    collapse-level: 1
    contents:
      - index
      - section: How to
        contents: [howto/own_data, howto/explore, howto/explore_and_report, howto/diverse_documents, howto/results, howto/*]
      - section: Course
        contents: [course/index, "course/?_*", course/*]
      - section: Methods
        contents:
          - methods
          - section: The walk
            contents: [walk/network, walk/transitions, walk/schedule, walk/record, walk/*]
          - section: Engines
            contents:
              [engines/plsa_kernels, engines/em, engines/factorisation, engines/inference, engines/gibbs_kernels, engines/gibbs*, engines/*]
          - section: Models
            contents: [models/plsa, models/divplsa, models/lda, models/divlda, models/choosing, models/training, models/*]
          - metrics
          - section: Diversity
            contents: [diversity/rao, diversity/parsimony, diversity/reestimation, diversity/hitr, diversity/*]
          - section: Text
            contents: [text/corpus, text/reading, text/cleaning, text/tokens, text/vocabulary, text/*]
          - section: Summaries
            contents: [summary, analysis/words, analysis/levels, analysis/*, storage]
          - section: Views
            contents: [views/plots, views/explorer, views/report, views/*]
          - section: Clusters
            contents: [cluster/*]
          - section: Foundations
            contents: [cli/*, base/*]
      - section: Experiments
        contents: [experiments/index, experiments/benchmarks, experiments/verdicts, experiments/*]
      - reference
      - "*"
