# Pairs of groups from the data sets of R's packages, and the tests that a user would pick instead.
# `tuning_pairs()` guided the choice of statistics. `held_out_pairs()` were listed before any result
# of this package on them was seen. Their sizes were set by the peers alone.
# Needs AER, ade4, carData, dslabs, energy, ggplot2, kernlab, mlbench, modeldata, mosaicData,
# nycflights13, palmerpenguins, spatstat.data and vegan.

data_set <- function(name, package) {
  found <- new.env()
  utils::data(list = name, package = package, envir = found)
  found[[name]]
}

# Two groups' rows, and the `sizes` of the samples that are drawn from them.
pair <- function(data, group, levels, columns, sizes) {
  data <- as.data.frame(data)
  data <- stats::na.omit(cbind(data[group], data[columns]))
  rows <- function(level) 1 * unname(data.matrix(data[data[[1]] == level, -1, drop = FALSE]))
  list(groups = lapply(levels, rows), sizes = rep_len(sizes, 2))
}

draw_pair <- function(pair) {
  Map(function(rows, size) rows[sample.int(nrow(rows), size), , drop = FALSE], pair$groups,
      pair$sizes)
}

pattern <- function(name) {
  points <- unclass(data_set(name, "spatstat.data"))
  data.frame(x = points$x, y = points$y, type = as.data.frame(points$marks)[[1]])
}

tuning_pairs <- function() {
  bench <- function(name) data_set(name, "mlbench")
  list(
    diamonds = pair(ggplot2::diamonds, "color", c("E", "G"), c("carat", "depth", "table", "price"),
                    110),
    flights = pair(nycflights13::flights, "month", c(3, 10),
                   c("dep_delay", "arr_delay", "air_time"), 250),
    weather = pair(nycflights13::weather, "origin", c("EWR", "LGA"),
                   c("temp", "dewp", "humid", "wind_speed", "pressure"), 110),
    letters = pair(bench("LetterRecognition"), "lettr", c("H", "K"), 2:9, 10),
    vehicles = pair(bench("Vehicle"), "Class", c("opel", "saab"), 1:18, 33),
    diabetes = pair(bench("PimaIndiansDiabetes2"), "diabetes", c("neg", "pos"),
                    c("pressure", "triceps", "pedigree"), 22),
    health = pair(mosaicData::HELPrct, "sex", c("male", "female"),
                  c("age", "cesd", "mcs", "pcs", "i1"), 50),
    births = pair(mosaicData::Gestation, "smoke", c("never", "now"),
                  c("gestation", "wt", "age", "ht"), 50),
    wages = pair(mosaicData::CPS85, "sex", c("F", "M"), c("wage", "educ", "age"), 33),
    vowels = pair(bench("Vowel"), "Class", c("hod", "hOd"), 4:10, 15),
    quakes = pair(cbind(datasets::quakes, big = datasets::quakes$mag > 4.5), "big", c(TRUE, FALSE),
                  c("long", "lat"), 33),
    tumours = pair(survival::rotterdam, "chemo", 0:1, c("nodes", "pgr", "er"), 15),
    fires = pair(pattern("clmfires"), "type", c("accident", "intentional"), c("x", "y"), 75)
  )
}

more_tuning_pairs <- function() {
  bench <- function(name) data_set(name, "mlbench")
  list(
    sonar = pair(bench("Sonar"), "Class", c("M", "R"), 1:60, 10),
    glass = pair(bench("Glass"), "Type", 1:2, 1:9, 10),
    boston = pair(MASS::Boston, "chas", 1:0, c("crim", "nox", "rm", "dis", "medv"), c(10, 50)),
    hickories = pair(pattern("lansing"), "type", c("hickory", "redoak"), c("x", "y"), 25),
    liver = pair(survival::pbc, "sex", c("m", "f"), c("bili", "chol", "albumin", "copper"),
                 c(10, 40)),
    schooling = pair(data_set("CollegeDistance", "AER"), "urban", c("yes", "no"),
                     c("score", "unemp", "wage", "tuition"), 160),
    affairs = pair(data_set("Affairs", "AER"), "gender", c("male", "female"),
                   c("affairs", "age", "yearsmarried", "religiousness", "rating"), 50),
    cells = pair(modeldata::cells, "class", c("PS", "WS"), 3:22, 8),
    houses = pair(mosaicData::SaratogaHouses, "fuel", c("oil", "gas"),
                  c("price", "lotSize", "livingArea"), c(8, 24)),
    geyser = pair(cbind(MASS::geyser, long = c(NA, head(MASS::geyser$duration, -1)) > 4.2), "long",
                  c(TRUE, FALSE), c("waiting", "duration"), 6)
  )
}

held_out_pairs <- function() {
  aer <- function(name) data_set(name, "AER")
  list(
    penguins = pair(palmerpenguins::penguins, "sex", c("female", "male"), 3:6, 6),
    spam = pair(data_set("spam", "kernlab"), "type", c("spam", "nonspam"), 1:20, 6),
    ionosphere = pair(data_set("Ionosphere", "mlbench"), "Class", c("bad", "good"), 3:34, 6),
    shuttle = pair(data_set("Shuttle", "mlbench"), "Class", c("High", "Rad.Flow"), 2:6, c(8, 32)),
    credit = pair(modeldata::credit_data, "Status", c("bad", "good"),
                  c("Seniority", "Age", "Expenses", "Income", "Assets", "Amount"), c(20, 60)),
    churn = pair(modeldata::mlc_churn, "churn", c("yes", "no"), c(6:9, 16, 19), c(10, 60)),
    attrition = pair(modeldata::attrition, "Attrition", c("Yes", "No"),
                     c("Age", "DistanceFromHome", "MonthlyIncome", "NumCompaniesWorked",
                       "YearsAtCompany"), c(16, 80)),
    ames = pair(modeldata::ames, "Neighborhood", c("North_Ames", "Sawyer"),
                c("Lot_Area", "Gr_Liv_Area", "Sale_Price", "Garage_Area"), 100),
    doctors = pair(aer("DoctorVisits"), "gender", c("male", "female"),
                   c("visits", "illness", "reduced", "health"), 100),
    trips = pair(aer("RecreationDemand"), "ski", c("yes", "no"), c("trips", "quality", "income"),
                 25),
    articles = pair(aer("PhDPublications"), "gender", c("female", "male"),
                    c("articles", "kids", "mentor"), 32),
    mortgages = pair(aer("HMDA"), "deny", c("yes", "no"), c("pirat", "hirat", "lvrat", "unemp"),
                     c(10, 70)),
    teachers = pair(aer("TeachingRatings"), "gender", c("female", "male"),
                    c("beauty", "eval", "students"), 50),
    labour = pair(aer("SwissLabor"), "participation", c("yes", "no"),
                  c("income", "age", "education", "youngkids", "oldkids"), 32),
    salaries = pair(carData::Salaries, "discipline", c("A", "B"),
                    c("yrs.since.phd", "yrs.service", "salary"), 25),
    volunteers = pair(carData::Cowles, "volunteer", c("yes", "no"),
                      c("neuroticism", "extraversion"), 160),
    arrests = pair(carData::Arrests, "released", c("No", "Yes"), c("year", "age", "checks"),
                   c(16, 80)),
    olives = pair(dslabs::olive, "area", c("Calabria", "Sicily"), 3:10, 6),
    heights = pair(dslabs::heights, "sex", c("Female", "Male"), "height", c(6, 18)),
    mites = pair(cbind(data_set("mite", "vegan"), data_set("mite.env", "vegan")["Topo"]), "Topo",
                 c("Hummock", "Blanket"), 1:35, 6),
    absences = pair(MASS::quine, "Eth", c("A", "N"), "Days", 25),
    chains = pair(survival::flchain, "sex", c("F", "M"), c("age", "kappa", "lambda"), 160),
    nests = pair(pattern("gorillas"), "type", c("major", "minor"), c("x", "y"), 200),
    trees = pair(pattern("urkiola"), "type", c("oak", "birch"), c("x", "y"), c(40, 80))
  )
}

standard_pool <- function(x, y) {
  pool <- rbind(x, y)
  scale(pool[, apply(pool, 2, stats::sd) > 0, drop = FALSE])
}

# Each takes two matrices and gives a p-value.
real_peers <- list(
  # After MMD-FUSE (Biggs, Schrab and Gretton, 2023): the soft maximum of normalised, unbiased MMDs.
  fuse = function(x, y, permutations = 199) {
    pool <- standard_pool(x, y)
    n <- c(nrow(x), nrow(y))
    first <- rep(1:0, n)
    first <- cbind(first, replicate(permutations, sample(first)))
    values <- do.call(cbind, lapply(c("manhattan", "euclidean"), function(metric) {
      d <- as.matrix(stats::dist(pool, metric))
      ends <- stats::quantile(d[d > 0], c(0.05, 0.95)) * c(0.5, 2)
      sapply(seq(ends[1], ends[2], length.out = 10), function(h) {
        k <- if (metric == "manhattan") exp(-sqrt(2) * d / h) else exp(-(d / h)^2 / 2)
        diag(k) <- 0
        within <- colSums(first * (k %*% first))
        across <- c(rowSums(k) %*% first) - within
        mmd <- within / n[1] / (n[1] - 1) + (sum(k) - within - 2 * across) / n[2] / (n[2] - 1) -
          2 * across / prod(n)
        mmd * min(n) * (min(n) - 1) / sqrt(sum(k^2))
      })
    }))
    top <- apply(values, 1, max)
    score <- top + log(rowMeans(exp(values - top)))
    mean(score >= score[1])
  },
  energy = function(x, y) {
    energy::eqdist.etest(standard_pool(x, y), c(nrow(x), nrow(y)), R = 199)$p.value
  },
  hotelling = function(x, y) {
    pool <- standard_pool(x, y)
    if (ncol(pool) > nrow(pool) - 3) {
      return(1)
    }
    f <- summary(stats::lm(rep(0:1, c(nrow(x), nrow(y))) ~ pool))$fstatistic
    unname(stats::pf(f[1], f[2], f[3], lower.tail = FALSE))
  },
  wilcoxon = function(x, y) {
    p <- sapply(seq_len(ncol(x)), function(j) {
      stats::wilcox.test(x[, j], y[, j], exact = FALSE)$p.value
    })
    min(1, ncol(x) * p, na.rm = TRUE)
  }
)
