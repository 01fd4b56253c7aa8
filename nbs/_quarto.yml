# Built by `make docs`. Nothing here may load from the network: hence the plain theme, system fonts and MathML.
project:
  type: website
  output-dir: _docs
  render: ["**/*.md"]

website:
  title: divtopic
  page-navigation: true
  navbar:
    search: true
    pinned: true
    left:
      - { text: Quick start, href: index.md }
      - { text: How to, href: howto/own_data.md }
      - { text: Course, href: course/index.md }
      - { text: How it works, href: methods.md }
      - { text: Experiments, href: experiments/index.md }
      - { text: Reference, href: reference/index.md }
      - { text: Cite, href: cite.md }

format:
  html:
    theme: [default, styles.scss]
    from: markdown+gfm_auto_identifiers+lists_without_preceding_blankline-smart-citations-implicit_figures
    html-math-method: mathml
    html-table-processing: none
    highlight-style: github
    toc: true
    toc-depth: 3
    code-overflow: wrap
    grid: { body-width: 1000px, sidebar-width: 250px, margin-width: 200px }
    include-in-header:
      text: <link rel="icon" href="data:,">

metadata-files: [sidebar.yml]
