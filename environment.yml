# For instructors. Students use notebooks/environment.yml.
name: lasso-ridge-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.15
  - pip
  - pip:
      - --editable .[dev]
