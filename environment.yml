# From the top of a checkout:  conda env create -f environment.yml
# conda supplies Python. The packages are the same tested versions that start.py installs.
name: kmlearn
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable .[dask]
