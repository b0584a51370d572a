# conda env create -f environment.yml
# conda activate treecourse
# treecourse start
name: treecourse
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyterlab>=4.2
  - matplotlib-base>=3.9
  - nbgrader>=0.9.5
  - numba>=0.61
  - numpy>=2.0
  - pandas>=2.2
  - platformdirs>=4.0
  - rich>=13.7
  - scikit-learn>=1.6
  - scipy>=1.13
  - typer>=0.16
  - pip
  - pip:
      - --editable .
