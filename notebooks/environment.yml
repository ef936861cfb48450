# The libraries come from pip, since conda-forge's builds for a new Python come later.
name: lasso-ridge
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.15
  - pip
  - pip:
      - --requirement requirements.txt
