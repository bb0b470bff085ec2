format: jb-book
root: book/index
parts:
  - caption: Before you start
    chapters:
      - file: book/preface
      - file: book/install
      - file: book/notation
  - caption: Learning from shapes
    numbered: 2
    chapters:
      - file: notebooks/01_shapes
      - file: notebooks/02_networks
      - file: notebooks/03_training
      - file: notebooks/04_convolution
  - caption: Learning from points
    numbered: 2
    chapters:
      - file: notebooks/05_pointnet
      - file: notebooks/06_critical_sets
      - file: notebooks/07_two_questions
  - caption: The geometry of a cloud
    numbered: 2
    chapters:
      - file: notebooks/08_alpha_shapes
      - file: notebooks/09_alpha_algorithm
      - file: notebooks/10_curves
      - file: notebooks/11_surfaces
      - file: notebooks/12_intrinsic
      - file: notebooks/13_feature_matrix
  - caption: Other ways to see a shape
    numbered: 2
    chapters:
      - file: notebooks/14_voxels
      - file: notebooks/15_views
      - file: notebooks/16_meshes
      - file: notebooks/17_hierarchies
      - file: notebooks/18_descriptors
  - caption: Past the thesis
    numbered: 2
    chapters:
      - file: notebooks/19_which_points
      - file: notebooks/20_geometry_alone
      - file: notebooks/21_rotations
      - file: notebooks/22_whole_shape
      - file: notebooks/23_your_shapes
  - caption: The verdict
    numbered: 2
    chapters:
      - file: notebooks/99_experiments
  - caption: For teaching
    chapters:
      - file: book/teaching
      - file: book/meetings
  - caption: Appendices
    chapters:
      - file: book/glossary
      - file: book/sources
      - file: book/errata
      - file: book/bibliography
  - caption: Manual
    chapters:
      - file: book/data
      - file: book/geometry
      - file: book/networks
      - file: book/survey
      - file: book/geometric
      - file: book/running
      - file: book/classifying
      - file: book/records
      - file: book/speed
      - file: book/writing
      - file: book/reference
        sections:
          - file: book/reference/data
          - file: book/reference/geometry
          - file: book/reference/features
          - file: book/reference/models
          - file: book/reference/experiments
          - file: book/reference/plots
