template:
  bootstrap: 5

reference:
  - title: Tests
    desc: Do they differ, how, and where?
    contents: [pd_compare, pd_designs, pd_comparison, print.pd_comparison, plot.pd_comparison,
               pd_group_test,
               print.pd_group_test, plot.pd_group_test, kde_band, pd_signal, plot.pd_signal]
  - title: Densities and diagrams
    contents: [kde_grid, kde_diagram, grid_diagram, print.pd_diagram, plot.pd_diagram, plot.pd_grid,
               pd_cycles]
  - title: Means, vectors, curves and tables
    contents: [pd_mean, pd_vectors, pd_curves, plot.pd_curves, as.data.frame.pd_grid]
  - title: Distances
    contents: [pd_distance, matches("pd_matching")]
  - title: The RST model
    contents: [matches("rst_")]
  - title: The paper's study
    contents: [simulate_table, print.pd_table, sample_circles, paper_tables, reproduced_tables]
  - title: Other packages
    contents: [migration, as_pd_diagram, as_tda_diagram]

articles:
  - title: Guides
    navbar: ~
    contents: [pdcompare, images, cytometry, spatial, weather, paper]
  - title: Evidence and methods
    navbar: Evidence and methods
    contents: [calibration, benchmarks, methods]
