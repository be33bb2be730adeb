test_that("patterns, their lists and hyperframe columns are clouds", {
  skip_if_not_installed("spatstat.geom")
  skip_if_not_installed("spatstat.data")
  cloud <- read_points(spatstat.data::lansing, NULL, "x", NULL)
  expect_true(cloud$independent && cloud$isotropic)
  expect_identical(cloud$window, spatstat.data::lansing$window)
  expect_identical(cloud$points[, "y"], spatstat.data::lansing$y)
  loadNamespace("spatstat.geom")
  neurons <- spatstat.data::pyramidal[1:4, ]$Neurons
  expect_named(kde_diagram(neurons), names(neurons))
  weights <- lapply(neurons, function(pattern) rep(2, pattern$n))
  expect_equal(kde_diagram(neurons, weights = unlist(weights)), kde_diagram(neurons))
  expect_refusal(kde_diagram(spatstat.data::pyramidal), "hyperframe.*column")
  expect_refusal(kde_diagram(spatstat.data::bei.extra$elev), "grid_diagram")
  expect_refusal(kde_diagram(neurons[[1]][0]), "no rows")
})

test_that("a multitype pattern splits into its types", {
  skip_if_not_installed("spatstat.geom")
  skip_if_not_installed("spatstat.data")
  cells <- spatstat.data::amacrine
  groups <- function(x) pd_compare(x, permutations = 1, answers = "whether")$points
  expect_equal(groups(cells),
               lapply(spatstat.geom::split.ppp(cells), function(own) cbind(x = own$x, y = own$y)))
  cells$marks <- data.frame(size = cells$x, type = factor(cells$marks, c("on", "none", "off")))
  expect_named(groups(cells), c("on", "off"))
  for (x in list(spatstat.data::longleaf, spatstat.data::cells, faithful)) {
    expect_null(pattern_types(x))
  }
})

test_that("patterns in unlike units are refused", {
  skip_if_not_installed("spatstat.geom")
  pattern <- function(unit) spatstat.geom::ppp(c(0.1, 0.5, 0.6), c(0.2, 0.9, 0.4), unitname = unit)
  expect_refusal(kde_diagram(list(pattern(NULL), pattern("m"), pattern("km"))), "units.*rescale")
  expect_refusal(kde_diagram(list(pattern(list("m", "m", 10)), pattern("m"))), "10 m")
  expect_length(kde_diagram(list(pattern("m"), pattern(NULL))), 2)
})

sf_points <- function(x, crs = 32633) {
  sf::st_as_sf(data.frame(x, name = "a"), coords = seq_len(ncol(x)), crs = crs)
}

test_that("points of sf are clouds with one bandwidth for all directions", {
  skip_if_not_installed("sf")
  set.seed(1)
  x <- cbind(x = rnorm(200, 5e5, 300), y = rnorm(200, 5e6, 100))
  diagram <- kde_diagram(sf_points(x))
  bandwidth <- attr(diagram, "estimate")$bandwidth
  expect_equal(unname(bandwidth), rep(sqrt(mean(attr(kde_diagram(x), "estimate")$bandwidth^2)), 2))
  expect_identical(diagram, kde_diagram(x, bandwidth))
  expect_identical(kde_diagram(sf::st_geometry(sf_points(x))), diagram)
  expect_identical(kde_diagram(sf_points(cbind(x, z = 1))), diagram)
  expect_equal(kde_diagram(list(x[, 2:1], sf_points(x)))[[1]], diagram)
  with_empty <- c(sf::st_sfc(sf::st_point(), crs = 32633), sf::st_geometry(sf_points(x)))
  expect_identical(spatial_points(with_empty, "x", NULL), rbind(NA, x))
  expect_output(print(kde_diagram(with_empty)), "1 incomplete row")
})

test_that("degrees, unlike systems and other shapes are refused with the way out", {
  skip_if_not_installed("sf")
  x <- cbind(c(10, 11, 13), c(50, 53, 51))
  expect_refusal(kde_diagram(sf_points(x, 4326)), "longitude.*st_transform")
  expect_refusal(pd_compare(sf_points(x), sf_points(x, 32632)), "coordinate systems")
  expect_refusal(kde_diagram(list(sf_points(x, NA), sf_points(x))), "st_set_crs")
  expect_length(kde_diagram(list(sf_points(x, NA), sf_points(x, NA))), 2)
  expect_refusal(kde_grid(sf::st_buffer(sf_points(x), 1)), "POLYGON.*st_centroid")
})
