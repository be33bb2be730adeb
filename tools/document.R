# Writes man/ and NAMESPACE from the roxygen comments, without compiling anything.
load_package <- function(path) {
  env <- roxygen2::load_source(path)
  for (file in list.files(file.path(path, "data"), full.names = TRUE)) load(file, env)
  env
}
roxygen2::roxygenise(load_code = load_package)
