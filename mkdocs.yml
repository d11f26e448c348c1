site_name: ntk
site_description: Permission-aware retrieval on Milvus, for LangChain and LlamaIndex
site_dir: build/site
hooks: [docs/hooks.py]
exclude_docs: |
  hooks.py
  __pycache__
validation:
  anchors: warn
  omitted_files: warn
theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections, navigation.footer]
extra_css: [wide.css]
markdown_extensions:
  - admonition
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true, toc_depth: 3}
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            show_source: false
            show_root_toc_entry: false
            separate_signature: true
            show_signature_annotations: true
            merge_init_into_class: true
            members_order: source
            docstring_section_style: list
            filters: public
            docstring_options: {warn_missing_types: false, warn_unknown_params: false}
nav:
  - Home: index.md
  - Tutorials: [tutorial-langchain.md, tutorial-llamaindex.md]
  - concepts.md
  - Guides:
      - sync.md
      - folders.md
      - identity.md
      - changes.md
      - agents.md
      - relevance.md
      - auditing.md
      - workers.md
      - deployment.md
      - backup.md
      - migrating.md
  - Reference:
      - permissions.md
      - authorizers.md
      - searching.md
      - reranking.md
      - find_and_rerank.md
      - langchain.md
      - llamaindex.md
      - errors.md
      - API: [api/ntk_core.md, api/langchain_ntk.md, api/llamaindex_ntk.md]
  - Background: [security.md, benchmarks.md, architecture.md]
