# The study behind docs/leaderboard.md:
#
#   keybench study --config benchmarks/leaderboard.yaml --out leaderboard --format markdown
#
# Paths count from this file. Make benchmarks/data a link to your copy of the datasets, which docs/sources.md lists.
title: Built-in methods on real datasets
seed: [1, 2, 3]
data:
  - {name: CMU, path: data/cmu/DSL-StrongPasswordData.csv}
  - {name: MOBIKEY, path: data/mobikey}
  - {name: MEU, path: data/meu-mobile/MEU-Mobile.csv}
  - {name: Keypad, path: data/monaco/keypad.csv}
  - {name: Phone, path: data/monaco/mobile.csv}
  - {name: NISLAB, path: data/greyc-nislab/GREYC-NISLABKeystrokeBenchmarkDatasetSyed.xlsx, source: "nislab,phrase=1"}
  - {name: Free text, path: data/monaco/free_text.csv}
  - {name: Aalto, path: data/aalto}
  - {name: Aalto 1200, path: data/aalto-1200/keystrokes.csv.gz}
  - {name: BB-MAS, path: data/bb-mas/desktop.csv.gz}
# The controls join by themselves.
method:
  - likelihood-ratio
  - random-forest
  - svm-rbf
  - oc-svm
  - median-vector
  - distance-vector
  - scaled-manhattan
  - manhattan
  - euclidean
  - outlier-count
  - mahalanobis
  - nearest-neighbor
  - itad
  - gunetti-picardi
