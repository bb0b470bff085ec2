# The conda route, for Windows too. A test keeps it in step with pyproject.toml.
name: geoclass
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.15
  - cloudpickle>=3.0
  - filelock>=3.16
  - joblib>=1.5
  - matplotlib-base>=3.9
  - numba>=0.62
  - numpy>=2.3
  - pandas>=2.2.2
  - pillow>=10.1
  - plotly>=6.1
  - pooch>=1.8
  - psutil>=6.0
  - py-cpuinfo>=9.0
  - scikit-image>=0.25
  - scikit-learn>=1.6
  - scipy>=1.15
  - threadpoolctl>=3.1
  - pytorch>=2.11
  - tqdm>=4.66
  - trimesh>=4.7
  # The book
  - ipykernel>=6.29
  - ipywidgets>=8.1
  - jupyter-book>=1.0.4,<2
  - jupyterlab>=4.2
  - jupytext>=1.16
  - pydata-sphinx-theme==0.15.4
  - sphinx-book-theme==1.1.4
  # The tests
  - dask-core>=2025.1
  - distributed>=2025.1
  - gudhi>=3.10
  - hatchling>=1.27
  - mypy>=1.13
  - nbval>=0.11
  - pytest>=8.3
  - ruff>=0.8
  - pip
  - pip:
      - jupyterlab-myst>=2.4
      - playwright>=1.48
      - sphinx-exercise>=1.0
      - sphinx-mathjax-offline>=0.0.2
      - sphinx-proof>=0.2
      - --editable .
