format: jb-book
root: book/index
parts:
  - caption: Chapters
    chapters:
      - file: notebooks/99_experiments
  - caption: Manual
    chapters:
      - file: book/install
      - file: book/data
      - file: book/geometry
      - file: book/networks
      - file: book/running
      - file: book/records
      - file: book/bibliography
