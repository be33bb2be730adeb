test_that("a run that stops resumes to the identical table, without repeating its work", {
  path <- withr::local_tempfile()
  calls <- 0
  limit <- Inf
  counted <- function(n) {
    calls <<- calls + 1
    if (calls > limit) stop("power cut")
    sample_circles(n)
  }
  run <- function(...) {
    calls <<- 0
    simulate_table(list(a = list(counted, sample_circles)), c(100, 120, 140), 10, ...)
  }
  expected <- run(seed = 1)
  limit <- 25
  expect_refusal(run(seed = 1, checkpoint = path), "failed")
  expect_identical(run(checkpoint = path), expected)
  expect_equal(calls, 1 + 2 + 10) # the fingerprint, a check of each saved row, and the last row
  expect_equal(list.files(dirname(path), basename(path)), basename(path))
})

test_that("a killed process resumes to the identical table", {
  skip_on_cran()
  skip_if_not_installed("callr")
  path <- withr::local_tempfile()
  run <- function(path, fatal) {
    draw <- function(n) {
      if (fatal && n == 110) Sys.sleep(0.3)
      if (fatal && n == 120) tools::pskill(Sys.getpid(), tools::SIGKILL)
      pdcompare::sample_circles(n)
    }
    pdcompare::simulate_table(list(a = list(draw, draw)), c(100, 110, 120), 4, 1, path)
  }
  expect_error(callr::r(run, list(path, TRUE)))
  expect_equal(sum(!is.na(readRDS(path)$statistics[1, ])), 8)
  expect_identical(run(path, FALSE), run(NULL, FALSE))
})

test_that("a checkpoint of format 1 opens whole", {
  path <- withr::local_tempfile()
  file.copy(test_path("fixtures", "checkpoint-1.rds"), path)
  saved <- readRDS(path)$statistics
  done <- !is.na(saved[1, ])
  table <- simulate_table(c(1, 4), 100, 5, checkpoint = path)
  expect_identical(attr(table, "replicates")$bottleneck[done], saved[1, done])
  expect_equal(table, simulate_table(c(1, 4), 100, 5, seed = 11))
})

test_that("other settings and other files are refused and left intact", {
  path <- withr::local_tempfile()
  radius <- 1
  settings <- list(example = list(a = list(function(n) sample_circles(n, radius), sample_circles)),
                   n = 100, replicates = 3, seed = 1, checkpoint = path)
  run <- function(...) do.call(simulate_table, replace(settings, ...names(), list(...)))
  refused <- function(pattern, ...) {
    before <- tools::md5sum(path)
    expect_error(run(...), pattern, class = "pdcompare_checkpoint_error")
    expect_identical(tools::md5sum(path), before)
  }
  run()
  changes <- list(example = 1, n = 101, replicates = 4, seed = 2, bandwidth = 0.2, spacing = 0.1,
                  limits = c(-2, 2), complex = "cubical", dimension = 1, k = 2)
  for (name in names(changes)) do.call(refused, c(name, changes[name]))
  radius <- 1.001
  refused("example")
  state <- readRDS(path)
  saveRDS(replace(state, "format", 2L), path)
  refused("newer")
  saveRDS(replace(state, "statistics", 1), path)
  refused("damaged")
  saveRDS(cars, path)
  refused("not a checkpoint")
  writeLines("my notes", path)
  refused("not a checkpoint")
  expect_refusal(run(checkpoint = file.path(path, "nowhere", "file")), "cannot be written")
  expect_refusal(run(checkpoint = 1), "path")
})

test_that("a sampler that differs only at a larger size is refused", {
  path <- withr::local_tempfile()
  run <- function(noise) {
    draw <- function(n) sample_circles(n, noise = noise * (n > 50))
    simulate_table(list(a = list(draw, draw)), c(50, 100), 3, 1, path)
  }
  run(0)
  expect_error(run(0.5), "other samplers", class = "pdcompare_checkpoint_error")
})
