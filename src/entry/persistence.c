/* grid_diagram(), and the data frame of any diagram that C computes. */
#include "entry/persistence.h"

#include "entry/diagram.h"
#include "entry/shapes.h"

#include <stdio.h>
#include <string.h>

enum { DIMENSION, BIRTH, DEATH, ESSENTIAL, FIRST_PLACE };
enum { POLLED_ROWS = 1 << 20 };

pd_filtration pd_read_filtration(SEXP filtration) {
  pd_require(TYPEOF(filtration) == VECSXP &&
             Rf_asInteger(pd_field(filtration, "max_dimension")) >= 0);
  return (pd_filtration){.superlevel = Rf_asLogical(pd_field(filtration, "superlevel")),
                         .cubical = Rf_asLogical(pd_field(filtration, "cubical")),
                         .pixels = Rf_asLogical(pd_field(filtration, "pixels")) == TRUE,
                         .max_dimension = Rf_asInteger(pd_field(filtration, "max_dimension")),
                         .dust = Rf_asReal(pd_field(filtration, "dust"))};
}

static pd_shape shape_of(SEXP axes) {
  pd_shape shape = {.rank = Rf_length(axes), .size = {1, 1, 1}};
  for (int i = 0; i < shape.rank; i++) {
    SEXP axis = VECTOR_ELT(axes, i);
    shape.size[i] = (size_t)(Rf_isReal(axis) ? Rf_xlength(axis) : Rf_asInteger(axis));
  }
  return shape;
}

static SEXP add_column(SEXP frame, int column, SEXPTYPE type, size_t rows) {
  if (rows > POLLED_ROWS)
    R_CheckUserInterrupt();
  return SET_VECTOR_ELT(frame, column, Rf_allocVector(type, (R_xlen_t)rows));
}

static void add_fixed_columns(SEXP frame, size_t rows) {
  static const SEXPTYPE types[FIRST_PLACE] = {INTSXP, REALSXP, REALSXP, LGLSXP};
  for (int column = 0; column < FIRST_PLACE; column++)
    add_column(frame, column, types[column], rows);
}

/* A frame as a pd_store. The nodes wait in the columns that are filled last. */
static void reserve_in_frame(void *frame, pd_diagram *diagram, const size_t *counts) {
  size_t rows = 0;
  for (int d = 0; d < diagram->dimensions; d++)
    rows += counts[d];
  add_fixed_columns(frame, rows);
  size_t first = 0;
  for (int d = 0; d < diagram->dimensions; first += counts[d++]) {
    pd_pairs *const pairs = &diagram->dimension[d];
    pairs->birth = REAL(VECTOR_ELT(frame, BIRTH)) + first;
    pairs->death = REAL(VECTOR_ELT(frame, DEATH)) + first;
    pairs->birth_node = INTEGER(VECTOR_ELT(frame, DIMENSION)) + first;
    pairs->death_node = LOGICAL(VECTOR_ELT(frame, ESSENTIAL)) + first;
  }
}

static void copy_ends(SEXP frame, const pd_diagram *diagram) {
  double *const birth = REAL(VECTOR_ELT(frame, BIRTH)), *const death =
                                                            REAL(VECTOR_ELT(frame, DEATH));
  size_t first = 0;
  for (int d = 0; d < diagram->dimensions; d++) {
    const pd_pairs pairs = diagram->dimension[d];
    memcpy(birth + first, pairs.birth, pairs.count * sizeof *birth);
    memcpy(death + first, pairs.death, pairs.count * sizeof *death);
    first += pairs.count;
  }
}

static void label_rows(SEXP frame, const pd_diagram *diagram, size_t rows) {
  int *dimension = memset(INTEGER(VECTOR_ELT(frame, DIMENSION)), 0, rows * sizeof(int));
  int *essential = memset(LOGICAL(VECTOR_ELT(frame, ESSENTIAL)), 0, rows * sizeof(int));
  for (int d = 0; d < diagram->dimensions; d++) {
    const pd_pairs pairs = diagram->dimension[d];
    for (size_t i = 0; i < pairs.essential; i++)
      essential[i] = TRUE;
    for (size_t i = 0; d > 0 && i < pairs.count; i++)
      dimension[i] = d;
    dimension += pairs.count;
    essential += pairs.count;
  }
}

/* One column of places, which are indices if the axis is only a count. */
static void add_places(SEXP frame, int column, const pd_diagram *diagram, size_t rows, SEXP axes) {
  const pd_shape shape = shape_of(axes);
  const int along = (column - FIRST_PLACE) % shape.rank;
  const bool deaths = column - FIRST_PLACE >= shape.rank;
  uint32_t stride = 1;
  for (int i = 0; i < along; i++)
    stride *= (uint32_t)shape.size[i];
  SEXP axis = VECTOR_ELT(axes, along), places = add_column(frame, column, TYPEOF(axis), rows);
  const double *const coordinates = Rf_isReal(axis) ? REAL_RO(axis) : NULL;
  double *place = coordinates ? REAL(places) : NULL;
  int *place_index = coordinates ? NULL : INTEGER(places);
  for (int d = 0; d < diagram->dimensions; d++) {
    const pd_pairs pairs = diagram->dimension[d];
    const int32_t *const nodes = deaths ? pairs.death_node : pairs.birth_node;
    if (shape.rank == 1 && !coordinates) {
      for (size_t i = 0; i < pairs.count; i++)
        *place_index++ = nodes[i] + 1;
      continue;
    }
    for (size_t i = 0; i < pairs.count; i++) {
      uint32_t index = along > 0 ? (uint32_t)nodes[i] / stride : (uint32_t)nodes[i];
      if (along < shape.rank - 1)
        index %= (uint32_t)shape.size[along];
      if (coordinates)
        *place++ = coordinates[index];
      else
        *place_index++ = (int)index + 1;
    }
  }
}

static SEXP prefixed(const char *prefix, SEXP name) {
  const void *const mark = vmaxget();
  const char *const text = Rf_translateCharUTF8(name);
  const size_t size = strlen(prefix) + strlen(text) + 1;
  char *const joined = R_alloc(size, 1);
  snprintf(joined, size, "%s%s", prefix, text);
  SEXP result = Rf_mkCharCE(joined, CE_UTF8);
  vmaxset(mark);
  return result;
}

static void add_names(SEXP frame, SEXP axes) {
  static const char *const fixed[] = {"dimension", "birth", "death", "essential"};
  const int rank = Rf_length(axes);
  SEXP axis_names = PROTECT(Rf_getAttrib(axes, R_NamesSymbol));
  SEXP names = PROTECT(Rf_allocVector(STRSXP, Rf_length(frame)));
  for (int i = 0; i < FIRST_PLACE; i++)
    SET_STRING_ELT(names, i, Rf_mkChar(fixed[i]));
  for (int i = 0; i < 2 * rank; i++)
    SET_STRING_ELT(names, FIRST_PLACE + i,
                   prefixed(i < rank ? "birth_" : "death_", STRING_ELT(axis_names, i % rank)));
  Rf_setAttrib(frame, R_NamesSymbol, names);
  UNPROTECT(2);
}

static SEXP new_frame(SEXP axes) {
  return Rf_allocVector(VECSXP, FIRST_PLACE + 2 * Rf_length(axes));
}

/* The frame is new, or is the diagram's store. `top` is the highest dimension that the grid has. */
static void fill_frame(SEXP frame, const pd_diagram *diagram, SEXP axes,
                       const pd_filtration *filtration, int top) {
  const size_t rows = pd_pair_count(diagram);
  if (Rf_isNull(VECTOR_ELT(frame, BIRTH))) {
    add_fixed_columns(frame, rows);
    copy_ends(frame, diagram);
  }
  for (int column = FIRST_PLACE; column < Rf_length(frame); column++)
    add_places(frame, column, diagram, rows, axes);
  label_rows(frame, diagram, rows);
  add_names(frame, axes);
  pd_make_diagram(frame, filtration->superlevel);
  if (filtration->max_dimension < top) {
    SEXP name = Rf_install("max_dimension");
    Rf_setAttrib(frame, name, PROTECT(Rf_ScalarInteger(filtration->max_dimension)));
    UNPROTECT(1);
  }
}

static SEXP diagram_frame(const pd_diagram *diagram, SEXP axes, const pd_filtration *filtration,
                          int top) {
  SEXP frame = PROTECT(new_frame(axes));
  fill_frame(frame, diagram, axes, filtration, top);
  UNPROTECT(1);
  return frame;
}

SEXP pd_diagram_to_r(const pd_diagram *diagram, SEXP axes, const pd_filtration *filtration) {
  return diagram_frame(diagram, axes, filtration, Rf_length(axes) - 1);
}

/* Only a grid that wraps along every axis has a class of its own dimension. */
static int top_dimension(const pd_image *image) {
  return image->shape.rank - (pd_periodic_axes(image) < image->shape.rank);
}

static pd_shape read_shape(SEXP axes) {
  const R_xlen_t rank = XLENGTH(axes);
  pd_require(rank >= 1 && rank <= PD_MAX_RANK && Rf_isString(Rf_getAttrib(axes, R_NamesSymbol)));
  double nodes = 1;
  for (R_xlen_t i = 0; i < rank; i++) {
    SEXP axis = VECTOR_ELT(axes, i);
    const double size =
        Rf_isReal(axis) ? (double)XLENGTH(axis) : INTEGER_RO(pd_require_vector(axis, INTSXP, 1))[0];
    nodes *= size;
    pd_require(size >= 1 && nodes <= PD_MOST_GRID_NODES);
  }
  return shape_of(axes);
}

static void read_periodic(SEXP flags, pd_image *image) {
  const pd_shape squeezed = pd_squeeze(&image->shape);
  const int *const wraps = LOGICAL_RO(pd_require_vector(flags, LGLSXP, image->shape.rank));
  for (int axis = 0; axis < image->shape.rank; axis++) {
    const size_t size = image->shape.size[axis];
    const bool tiles = size % 2 == 0 || image->filtration.cubical || squeezed.rank == 1;
    pd_require(!wraps[axis] || (size > 1 && tiles && pd_torus_fits(&squeezed)));
    image->periodic[axis] = wraps[axis];
  }
}

pd_image pd_read_image(SEXP image, pd_filtration filtration) {
  const pd_shape shape = read_shape(pd_require_field(image, "axes", VECSXP, PD_ANY_LENGTH));
  SEXP values = pd_field(image, "values"), periodic = pd_field(image, "periodic");
  const bool doubles = Rf_isReal(values), bytes = TYPEOF(values) == RAWSXP;
  pd_require((doubles || bytes || TYPEOF(values) == INTSXP || TYPEOF(values) == LGLSXP) &&
             (size_t)XLENGTH(values) == pd_node_count(&shape));
  pd_image read = {.cells = DATAPTR_RO(values),
                   .type = doubles ? PD_DOUBLES
                           : bytes ? PD_BYTES
                                   : PD_INTEGERS,
                   .shape = shape,
                   .filtration = filtration};
  if (!Rf_isNull(periodic))
    read_periodic(periodic, &read);
  if (filtration.max_dimension > top_dimension(&read))
    read.filtration.max_dimension = top_dimension(&read);
  return read;
}

static SEXP grid_diagram(pd_work *work, const SEXP *args) {
  const pd_filtration filtration = pd_read_filtration(args[1]);
  const pd_image image = pd_read_image(args[0], filtration);
  SEXP axes = pd_field(args[0], "axes"), frame = PROTECT(new_frame(axes));
  const pd_diagram diagram = pd_image_diagram(work, &image, &(pd_store){reserve_in_frame, frame});
  fill_frame(frame, &diagram, axes, &filtration, top_dimension(&image));
  UNPROTECT(1);
  return pd_pair_count(&diagram) ? frame : R_NilValue;
}

/* An image is a list of `values` and `axes`. One that is all masked gives NULL. */
SEXP grid_diagram_call(SEXP image, SEXP filtration) {
  return pd_with_work(grid_diagram, (SEXP[]){image, filtration});
}

static SEXP grid_diagrams(pd_work *work, const SEXP *args) {
  const R_xlen_t count = XLENGTH(pd_require_vector(args[0], VECSXP, PD_ANY_LENGTH));
  const pd_filtration filtration = pd_read_filtration(args[1]);
  pd_image *const images = PD_NEW(work, pd_image, (size_t)count);
  for (R_xlen_t i = 0; i < count; i++)
    images[i] = pd_read_image(VECTOR_ELT(args[0], i), filtration);
  const pd_diagram *const diagrams = pd_image_diagrams(work, images, (size_t)count);
  SEXP result = PROTECT(Rf_allocVector(VECSXP, count));
  for (R_xlen_t i = 0; i < count; i++) {
    pd_poll(work);
    SEXP axes = pd_field(VECTOR_ELT(args[0], i), "axes");
    if (pd_pair_count(&diagrams[i]))
      SET_VECTOR_ELT(result, i,
                     diagram_frame(&diagrams[i], axes, &filtration, top_dimension(&images[i])));
  }
  UNPROTECT(1);
  return result;
}

SEXP grid_diagrams_call(SEXP images, SEXP filtration) {
  return pd_with_work(grid_diagrams, (SEXP[]){images, filtration});
}
