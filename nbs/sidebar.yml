# Notebooks, without their ending. A pattern stands for those that match it and have not come earlier.
website:
  sidebar:
    style: floating
    collapse-level: 1
    contents:
      - index
      - section: How to
        contents:
          [howto/own_data, howto/codebook, howto/differences, howto/whats_new, howto/diverse_documents, howto/explore,
           howto/names, howto/report, howto/results, howto/embeddings, howto/command_line, howto/*]
      - section: Course
        contents: [course/index, "course/?_*", course/*]
      - section: How it works
        contents:
          [methods, walk/transitions, models/plsa, models/lda, metrics, text/segments, themes/fitting, themes/scorer,
           analysis/prevalence, analysis/accuracy, analysis/effects, diversity/rao, diversity/parsimony]
      - section: The rest of the source
        contents:
          - section: Foundations
            contents: [base/runtime, base/shards, base/*]
          - section: Reading files
            contents: [read/files, read/tables, read/columns, read/spreadsheets, read/records, read/documents, read/*]
          - section: Text
            contents:
              [text/corpus, text/reading, text/cleaning, text/tokens, text/languages, text/phrases,
               text/vocabulary, text/counting, text/embeddings, text/*]
          - section: Engines
            contents: [engines/em, engines/inference, engines/gibbs, engines/*]
          - section: Models
            contents: [walk/*, models/training, models/*, estimators]
          - section: Themes
            contents:
              [themes/sample, themes/space, themes/walking, themes/groups, themes/choose_k, themes/tree, themes/words,
               themes/topics, themes/codebook, themes/teaching, themes/*]
          - section: Diversity
            contents: [diversity/recipe, diversity/ranking, diversity/*]
          - section: Analysis
            contents:
              [analysis/assignment, analysis/names, analysis/model_names, analysis/examples, analysis/edits, analysis/verdicts,
               analysis/groups, analysis/change, analysis/tables, analysis/*]
          - section: Summaries
            contents: [summarizing, summary, storage]
          - section: Views
            contents: [views/model, views/search, views/components, views/findings, views/report, views/session, views/explorer, views/*]
          - section: Clusters
            contents: [cluster/pool, cluster/*]
          - section: Command line
            contents: [cli/main, cli/*]
      - section: Experiments
        contents: [experiments/index, experiments/peers, experiments/counts, experiments/benchmarks, experiments/paper, experiments/*]
      - section: Reference
        contents:
          [reference/index, reference/summary, reference/editing, reference/questions, reference/documents, reference/models,
           reference/diversity, reference/plots, reference/*]
      - cite
      - "*"
