# The conda route, for Windows too: conda brings Python, and pip the same versions as make does.
name: geoclass
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14
  - pip
  - pip:
      - --constraint pins.txt
      - --editable .[book,test]
