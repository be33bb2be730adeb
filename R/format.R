# Small pieces of text that the print methods share.

# Where the comma is the decimal mark, it can separate neither thousands nor numbers.
decimal_comma <- function() identical(getOption("OutDec"), ",")

# Looking for thousands takes format() far longer than all else, so small numbers are spared it.
with_commas <- function(x, scientific = FALSE) {
  marked <- !decimal_comma() && any(x > 999, x < -999, na.rm = TRUE)
  format(x, big.mark = if (marked) "," else "", scientific = scientific, trim = TRUE)
}

# toString() for numbers, or for texts that hold them.
number_list <- function(x) paste(x, collapse = if (decimal_comma()) "; " else ", ")

# "a, b and c", or beyond `most` items "a, b and 5 more".
and_list <- function(x, most = Inf) {
  if (length(x) > most) {
    x <- c(x[seq_len(most - 1L)], paste(with_commas(length(x) - most + 1), "more"))
  }
  if (length(x) < 2L) x else paste(number_list(x[-length(x)]), "and", x[length(x)])
}

# Unlike sprintf(), this follows the user's decimal mark.
fixed_numbers <- function(x, digits) trimws(formatC(as.double(x), digits, format = "f"))

# Users' names as valid text, which R's string functions and graphics insist on. A byte that is no
# character, as in a Latin-1 file read as UTF-8, is shown as <f6>.
as_text <- function(x) iconv(enc2utf8(as.character(x)), "UTF-8", "UTF-8", sub = "byte")

# As as_text(), with quotes around labels whose spaces a paragraph would hide.
label_text <- function(labels) {
  text <- as_text(labels)
  hidden <- grepl("^$|^\\s|\\s$|\\s\\s|[^\\S ]", text, perl = TRUE)
  quoted <- gsub("(?<= ) ", "\\\\u0020", encodeString(text, quote = "\""), perl = TRUE)
  ifelse(hidden, quoted, text)
}

count_of <- function(count, noun) paste0(with_commas(count), " ", noun, ifelse(count == 1, "", "s"))

# Each number on its own terms, where format() would give a column one layout.
short_numbers <- function(x, digits = 3) {
  vapply(x, function(value) format(signif(value, digits), digits = digits), "", USE.NAMES = FALSE)
}

write_paragraphs <- function(paragraphs, exdent = 0) {
  writeLines(strwrap(as_text(paragraphs), width = min(getOption("width"), 90), exdent = exdent))
}

# Makes any text literal in R Markdown, where a bracket after a backslash would open a formula.
escape_markdown <- function(text) {
  text <- gsub("([\\\\`*_<>$|~^@#&])", "\\\\\\1", as_text(text))
  gsub("]", "&#93;", gsub("[", "&#91;", text, fixed = TRUE), fixed = TRUE)
}

# Enough digits to tell apart values that lie far from 0.
telling_format <- function(x, digits) {
  span <- finite_range(x)
  format(x, digits = min(15, digits + max(0, floor(log10(max(abs(span)) / diff(span))))))
}
