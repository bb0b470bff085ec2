title: Classifying 3D Objects with Geometry and Deep Learning
author: The geoclass developers
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [_build, .venv, "**.ipynb_checkpoints", ".*_cache"]

execute:
  execute_notebooks: force  # A cache would serve stale output after a change to geoclass.
  timeout: -1
  stderr_output: remove

bibtex_bibfiles: [book/references.bib]

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]

sphinx:
  extra_extensions:
    - sphinx_proof
    - sphinx_exercise
    - sphinx-mathjax-offline
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx.ext.viewcode
  local_extensions:
    book_site: book/_tools
    speed_page: book/_tools
  recursive_update: true
  config:
    html_theme_options:
      navbar_persistent: []  # Else a hidden bar takes the clicks of the button for the contents.
    bibtex_reference_style: author_year
    html_static_path: [book/_static]
    html_css_files: [book.css]
    html_js_files: [book.js]
    nb_execution_raise_on_error: true
    nb_merge_streams: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    myst_heading_anchors: 3
    suppress_warnings: [mystnb.unknown_mime_type]  # The site draws plotly figures from their HTML.
    # The reference manual is made from the docstrings.
    default_role: literal
    add_module_names: false
    autodoc_default_options:
      members: true
      member-order: bysource
      exclude-members: set_fit_request, set_score_request  # scikit-learn adds these.
    autodoc_inherit_docstrings: false
    autodoc_typehints: none
    napoleon_use_ivar: true
    nitpick_ignore_regex: [["py:.*", ".*"]]
    toc_object_entries: false
    viewcode_follow_imported_members: false
