test_that("every cap on the threads is read at each call", {
  local_cores(8L)
  threads <- function(options = list(), variables = character()) {
    withr::local_options(options)
    if (length(variables)) withr::local_envvar(variables)
    .Call(C_thread_count)
  }
  expect_equal(threads(), 8)
  expect_equal(vapply(list(3, 3L, "3", 0, 99, NA, "all", list()), function(cores) {
    threads(list(mc.cores = cores))
  }, 0L), c(3, 3, 3, 1, 8, 8, 8, 8))
  expect_equal(vapply(c("3", "4,2", "0", "", "many"), function(value) {
    threads(variables = c(OMP_NUM_THREADS = value))
  }, 0L, USE.NAMES = FALSE), c(3, 4, 8, 8, 8))
  expect_equal(threads(list(pdcompare.threads = 5, mc.cores = 4), c(OMP_THREAD_LIMIT = "3")), 3)
  expect_equal(threads(list(pdcompare.threads = 2, mc.cores = 4)), 2)
})

test_that("a cap in force at loading can be lifted", {
  expect_identical(withr::with_options(list(mc.cores = 1), machine_cores()), machine_cores())
})

test_that("each worker of the user's own futures takes one thread", {
  local_workers()
  count <- function(i) .Call(C_thread_count)
  environment(count) <- asNamespace("pdcompare")
  expect_equal(future.apply::future_sapply(1:2, count, future.globals = FALSE), c(1, 1))
})

test_that("a worker of ours gets its share of the machine", {
  local_cores(8L)
  withr::local_options(mc.cores = 1)
  count <- function(items) .Call(C_thread_count)
  expect_equal(run_chunk(1, count, advance = ignore_progress, threads = 4), 4)
  expect_equal(count(), 1)
})

test_that("many threads give the result of one, and none outlives its call", {
  local_cores(7L)
  set.seed(1)
  diagrams <- replicate(60, cbind(0, rexp(40)), simplify = FALSE)
  cloud <- matrix(rnorm(4e5), ncol = 2)
  jobs <- function() list(pd_distance(diagrams), kde_diagram(cloud, 0.05))
  expected <- with_threads(1, jobs())
  running <- function() length(list.files("/proc/self/task"))
  before <- running()
  for (threads in 2:7) expect_identical(with_threads(threads, jobs()), expected)
  # The system may list the last threads for a moment after they have been joined.
  for (wait in 1:100) if (running() > before) Sys.sleep(0.01)
  expect_lte(running(), before)
})

test_that("a whole comparison is the same on one thread, on several, and on workers", {
  local_cores(3L)
  set.seed(1)
  clouds <- list(normal_cloud(2500), normal_cloud(300) * 1.3)
  compare <- function() pd_compare(clouds, permutations = 99, seed = 1)
  expected <- with_threads(1, compare())
  expect_identical(compare(), expected)
  local_workers()
  expect_identical(compare(), expected)
})
