# Notebooks, without their ending. A pattern stands for those that match it and have not come earlier.
website:
  sidebar:
    style: floating
    collapse-level: 1
    contents:
      - index
      - section: How to
        contents:
          [howto/own_data, howto/explore, howto/report, howto/differences, howto/diverse_documents, howto/results,
           howto/command_line, howto/*]
      - section: Course
        contents: [course/index, "course/?_*", course/*]
      - section: Methods
        contents:
          - methods
          - section: The walk
            contents: [walk/transitions, walk/schedule, walk/*]
          - section: The default model
            contents:
              [models/fitting, models/weights, models/features, models/neighbours, models/space, models/choosing,
               models/centres, models/grouping, models/guide, models/mixture, models/cautions]
          - section: Summaries
            contents:
              [summarizing, summary, models/topics, models/fine_themes, models/crowds, models/edits, models/misfit, analysis/assignment,
               analysis/words, analysis/examples, analysis/levels, analysis/*, storage]
          - section: Estimators
            contents: [models/plsa, models/lda, estimators, models/training, models/*, metrics]
          - section: Engines
            contents:
              [engines/em, engines/inference, engines/gibbs, engines/sparse, engines/simd]
          - section: Diversity
            contents:
              [diversity/rao, diversity/parsimony, diversity/recipe, diversity/ranking, diversity/hitr]
          - section: Files
            contents:
              [read/files, read/columns, read/tables, read/csv, read/workbooks, read/records, read/documents, read/sources,
               read/sheets, read/counts, text/reading, text/report]
          - section: Text
            contents:
              [text/corpus, text/cleaning, text/spelling, text/tokens, text/languages, text/phrases, text/segments,
               text/vocabulary, text/counting, text/sentence_encoder, text/embeddings, text/*]
          - section: Views
            contents: [views/model, views/search, views/text, views/components, views/findings, views/report, views/map, views/plots, views/*]
          - section: Clusters
            contents: [cluster/pool, cluster/*]
          - section: Command line
            contents: [cli/main, cli/*]
          - section: Foundations
            contents: [base/runtime, base/shards, base/*]
      - section: Experiments
        contents: [experiments/index, experiments/peers, experiments/benchmarks, experiments/paper, experiments/*]
      - reference
      - "*"
